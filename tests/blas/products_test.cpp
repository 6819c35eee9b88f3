// The drop-in library's results and its handling of arguments. The GPU's run of this suite sets
// LOCKSTEP_BLAS_DEVICE.

#include <doctest/doctest.h>

#include <array>
#include <cfenv>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "blas/interface.hpp"
#include "support/problems.hpp"

namespace lockstep::test {
namespace {

using Report = std::pair<std::string, int>;
Report reported;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void xerbla_(const char* routine, const int* position, std::size_t length) {
  reported = {{routine, length}, *position};
}

enum class Interface { fortran, by_columns, by_rows };

/// The same problem, with its three matrices in one order and with gaps between their lines.
template <class T>
Problem<T> blas_problem(Random& random, detail::Shape shape, bool by_rows) {
  Problem<T> dense = varied_problem<T>(random, shape, Layouts::dense);
  Problem<T> problem = dense;
  problem.buffer.clear();
  for (Placement Problem<T>::* matrix : {&Problem<T>::a, &Problem<T>::b, &Problem<T>::c}) {
    Placement& placed = problem.*matrix;
    const Index pitch =
        std::max<Index>(by_rows ? placed.cols : placed.rows, 1) + between(random, 0, 2);
    placed.offset = static_cast<Index>(problem.buffer.size());
    placed.strides = by_rows ? detail::Strides{pitch, 1} : detail::Strides{1, pitch};
    problem.buffer.resize(placed.offset + pitch * (by_rows ? placed.rows : placed.cols) + 1,
                          not_a_number<T>());
    for (Index j = 0; j < placed.cols; ++j) {
      for (Index i = 0; i < placed.rows; ++i) problem(placed, i, j) = dense(dense.*matrix, i, j);
    }
  }
  return problem;
}

/// By name, as programs do: a BLAS's declarations match its definitions only in their ABI.
template <auto& Routine, class... Arguments>
void call(Arguments... arguments) {
  Routine(arguments...);
}

template <class T>
std::vector<T> solve_through(Interface interface, const Problem<T>& p) {
  constexpr std::size_t type =
      std::string_view("sdcz").find(detail::type_letter<detail::EngineScalarOf<T>>);
  const auto leading = [](const Placement& matrix) {
    return static_cast<int>(std::max(matrix.strides.row, matrix.strides.col));
  };
  const auto m = static_cast<int>(p.c.rows);
  const auto n = static_cast<int>(p.c.cols);
  const auto k = static_cast<int>(p.trans_a == "N" ? p.a.cols : p.a.rows);
  const int lda = leading(p.a);
  const int ldb = leading(p.b);
  const int ldc = leading(p.c);
  std::vector<T> buffer = p.buffer;
  const T* const a = &buffer[p.a.offset];
  const T* const b = &buffer[p.b.offset];
  T* const c = &buffer[p.c.offset];
  if (interface == Interface::fortran) {
    call<*std::array{sgemm_, dgemm_, cgemm_, zgemm_}[type]>(p.trans_a.c_str(), p.trans_b.c_str(),
                                                            &m, &n, &k, &p.alpha, a, &lda, b, &ldb,
                                                            &p.beta, c, &ldc);
    return buffer;
  }
  const auto code = [](const std::string& op) {
    return op == "N" ? no_trans : op == "T" ? trans : conj_trans;
  };
  const auto scalar = [](const T& value) {
    if constexpr (type < 2) {
      return value;
    } else {
      return &value;
    }
  };
  call<*std::get<type>(std::tuple{&cblas_sgemm, &cblas_dgemm, &cblas_cgemm, &cblas_zgemm})>(
      interface == Interface::by_rows ? row_major : column_major, code(p.trans_a), code(p.trans_b),
      m, n, k, scalar(p.alpha), a, lda, b, ldb, scalar(p.beta), c, ldc);
  return buffer;
}

TEST_SUITE("blas") {
  TEST_CASE_TEMPLATE("any shape, operation and scalars, through each interface", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(7);
    for (int trial = 0; trial < 120; ++trial) {
      const auto interface = static_cast<Interface>(trial % 3);
      const Index limit = trial % 2 == 0 ? 3 : trial < 110 ? 40 : 170;
      const detail::Shape shape{between(random, 0, limit), between(random, 0, limit),
                                between(random, 0, limit)};
      const auto problem = blas_problem<T>(random, shape, interface == Interface::by_rows);
      CAPTURE(trial);
      std::feclearexcept(FE_ALL_EXCEPT);
      const auto result = solve_through(interface, problem);
      CHECK(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) == 0);  // NumPy would warn
      CHECK(Reference<T>(problem).fault(result) == "");
    }
  }

  TEST_CASE("what need not be read may be null") {
    std::vector<double> c{1, 2};
    cblas_dgemm(column_major, no_trans, no_trans, 2, 1, 5, 0, nullptr, 2, nullptr, 5, 3, c.data(),
                2);
    cblas_dgemm(column_major, no_trans, no_trans, 2, 1, 0, 1, nullptr, 2, nullptr, 1, 2, c.data(),
                2);
    cblas_dgemm(column_major, no_trans, no_trans, 0, 1, 5, 1, nullptr, 1, nullptr, 5, 0, nullptr,
                1);
    CHECK(c == std::vector<double>{6, 12});
  }

  TEST_CASE("C may be A and B too") {
    constexpr int n = 70;
    std::vector<double> x(std::size_t{n} * n, 1);
    scipy_cblas_dgemm64_(row_major, no_trans, trans, n, n, n, 1, x.data(), n, x.data(), n, 1,
                         x.data(), n);
    CHECK(x == std::vector<double>(x.size(), n + 1));
  }

  TEST_CASE("CblasConjNoTrans conjugates") {
    const std::complex<double> a[] = {{0, 1}, {0, 2}};
    const std::complex<double> one = 1;
    const std::complex<double> zero = 0;
    std::complex<double> c;
    cblas_zgemm(row_major, conj_no_trans, no_trans, 1, 1, 2, &one, a, 2, a, 1, &zero, &c, 1);
    CHECK(c == std::complex<double>(5));
  }

  TEST_CASE("the first wrong argument goes to the program's xerbla_, and C is left alone") {
    struct Case {
      const char* ops;
      int m, n, k, lda, ldb, ldc, position;
    };
    const std::vector<float> ones(9, 1);
    std::vector<float> c = ones;
    for (const Case& wrong : {Case{"XN", -1, 2, 2, 2, 2, 2, 1}, Case{"n", 2, 2, 2, 2, 2, 2, 2},
                              Case{"nt", -1, -1, 2, 2, 2, 2, 3}, Case{"NN", 2, -1, 2, 2, 2, 2, 4},
                              Case{"NN", 2, 2, -1, 2, 2, 2, 5}, Case{"TN", 2, 2, 3, 2, 3, 2, 8},
                              Case{"NN", 0, 2, 2, 0, 2, 2, 8}, Case{"Nc", 2, 3, 2, 2, 2, 2, 10},
                              Case{"NN", 3, 2, 2, 3, 2, 2, 13}}) {
      sgemm_(wrong.ops, wrong.ops + 1, &wrong.m, &wrong.n, &wrong.k, ones.data(), ones.data(),
             &wrong.lda, ones.data(), &wrong.ldb, ones.data(), c.data(), &wrong.ldc);
      CHECK(std::exchange(reported, {}) == Report{"SGEMM ", wrong.position});
    }
    // As in the reference CBLAS, the position is that in the column-major call.
    cblas_sgemm(row_major, no_trans, no_trans, 2, 2, 3, 1, ones.data(), 2, ones.data(), 2, 0,
                c.data(), 2);
    CHECK(std::exchange(reported, {}) == Report{"SGEMM ", 10});
    CHECK(c == ones);
  }
}

}  // namespace
}  // namespace lockstep::test
