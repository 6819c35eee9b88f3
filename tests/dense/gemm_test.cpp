// The public call: Views, errors, instances and workspace.

#include <doctest/doctest.h>

#include <array>
#include <thread>
#include <utility>

#include <lockstep/dense/gemm.hpp>

#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

using Kokkos::ALL;
using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;
using Range = std::pair<int, int>;

/// A matrix whose entry (i, j) is 1 + i + 2j, plus j * `imaginary`.
template <class T, class Layout, class Space>
auto ramp(const Space& /*space*/, int rows, int cols, T imaginary = T(0)) {
  Kokkos::View<T**, Layout, Space> view("ramp", rows, cols);
  const auto host = Kokkos::create_mirror_view(view);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < cols; ++j) host(i, j) = T(1 + i + 2 * j) + T(j) * imaginary;
  }
  Kokkos::deep_copy(view, host);
  return view;
}

template <class View>
auto on_host(const View& view) {
  Kokkos::fence();
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

/// Whether two copies of a matrix differ by a block of A * B, and by nothing else.
template <class C, class A, class B>
bool gained_product(const C& before, const C& after, int top, int left, const A& a, const B& b) {
  for (std::size_t i = 0; i < a.extent(0); ++i) {
    for (std::size_t j = 0; j < b.extent(1); ++j) {
      for (std::size_t k = 0; k < a.extent(1); ++k) before(top + i, left + j) += a(i, k) * b(k, j);
    }
  }
  return std::equal(before.data(), before.data() + before.span(), after.data());
}

template <class T, class LayoutA, class LayoutC, class Space>
void check_block_product(const Space& space, T imaginary, Range cols, Algorithm algorithm) {
  const auto a = ramp<T, LayoutA>(space, 9, 8, imaginary);
  const auto b = ramp<T, LayoutC>(space, 7, 6, imaginary);
  const auto c = ramp<T, LayoutC>(space, 10, 6);
  const auto a_block = [](const auto& whole) {
    return Kokkos::subview(whole, Range{2, 7}, Range{1, 8});
  };
  const auto b_block = [&](const auto& whole) { return Kokkos::subview(whole, ALL(), cols); };
  const typename decltype(a)::const_type constant_a = a;
  const Kokkos::View<T**, Kokkos::LayoutStride, Space> strided_b = b_block(b);

  gemm(space, "N", "N", T(1), a_block(constant_a), strided_b, T(1),
       Kokkos::subview(c, Range{3, 8}, cols), {.algorithm = algorithm});
  CHECK(gained_product(on_host(ramp<T, LayoutC>(space, 10, 6)), on_host(c), 3, cols.first,
                       a_block(on_host(a)), b_block(on_host(b))));
}

template <class Space>
std::vector<double> solve(const Space& space, const Problem<double>& problem,
                          const GemmOptions& options, int repeats = 1) {
  const auto buffer = to_view(space, problem.buffer);
  const auto matrix = [&](const Placement& at) {
    return Kokkos::View<double**, Kokkos::LayoutStride, Space, Kokkos::MemoryUnmanaged>(
        buffer.data() + at.offset,
        Kokkos::LayoutStride(at.rows, at.strides.row, at.cols, at.strides.col));
  };
  for (int repeat = 0; repeat < repeats; ++repeat) {
    gemm(space, problem.trans_a.c_str(), problem.trans_b.c_str(), problem.alpha, matrix(problem.a),
         matrix(problem.b), problem.beta, matrix(problem.c), options);
  }
  return to_vector(space, buffer);
}

TEST_SUITE("gemm") {
  TEST_CASE("subviews, mixed layouts, and one column of a LayoutRight matrix") {
    on_test_space([](auto space) {
      for (const Algorithm algorithm :
           {Algorithm::automatic, Algorithm::strassen, Algorithm::portable}) {
        for (const Range& cols : {Range{1, 5}, Range{2, 3}}) {
          check_block_product<float, LayoutRight, LayoutLeft>(space, 0, cols, algorithm);
          check_block_product<Kokkos::complex<double>, LayoutLeft, LayoutRight>(space, {0, 1}, cols,
                                                                                algorithm);
        }
      }
    });
  }

  TEST_CASE("a scalar type without a tuned engine goes to the portable one") {
    on_test_space([](auto space) {
      check_block_product<int, LayoutLeft, LayoutLeft>(space, 0, {0, 6}, Algorithm::automatic);
      check_block_product<int, LayoutLeft, LayoutLeft>(space, 0, {0, 6}, Algorithm::strassen);
    });
  }

  TEST_CASE("the call says which engine and depth it used, and needs no space") {
    on_test_space([](auto space) {
      const auto a = ramp<double, LayoutLeft>(space, 8, 8);
      const auto c = ramp<double, LayoutLeft>(space, 8, 8);
      const auto run = [&](GemmOptions options) {
        return gemm("N", "Transpose", 1, a, a, 0, c, options);
      };
      CHECK(run({}).engine == engines<double>().front().name);
      CHECK(run({}).strassen_depth == 0);
      CHECK(run({.algorithm = Algorithm::portable}).engine == std::string("portable"));
      CHECK(run(strassen(2)).strassen_depth == 2);
      CHECK(on_host(c)(0, 0) == 680);  // the sum of the first eight odd squares
    });
  }

  TEST_CASE("a wrong argument is named, and C is untouched") {
    on_test_space([](auto space) {
      const auto whole = ramp<double, LayoutLeft>(space, 6, 6);
      const auto block = [&](int top, int left, int rows, int cols) {
        return Kokkos::subview(whole, Range{top, top + rows}, Range{left, left + cols});
      };
      const auto a = block(0, 0, 2, 3);
      const auto b = block(3, 0, 3, 2);
      const auto c = block(0, 4, 2, 2);
      const auto error = [&](const char* op, auto x, auto y, auto z, GemmOptions options = {}) {
        return error_of([&] { gemm(space, op, "N", 1, x, y, 0, z, options); });
      };
      CHECK(error("X", a, b, c) == Has{R"(trans_a is "X"; it must be "N", "T" or "C")"});
      CHECK(error(nullptr, a, b, c) == Has{"trans_a is null"});
      CHECK(error("T", a, b, c) ==
            Has{"op(A) is 3 x 2 and op(B) is 3 x 2; op(B) must have 2 rows"});
      CHECK(error("N", a, b, block(0, 4, 3, 2)) == Has{"C is 3 x 2; it must be 2 x 2"});
      CHECK(error("N", a, b, block(1, 2, 2, 2)) == Has{"C shares elements with A"});
      CHECK(error("N", a, b, block(2, 1, 2, 2)) == Has{"C shares elements with B"});
      CHECK(error("N", a, b, c, strassen(7)) == Has{"strassen_depth is 7; it must be from 1 to 6"});
      CHECK(error("N", a, b, c, {.strassen_depth = 1}) == Has{"the algorithm is not strassen"});
      CHECK(error("N", a, b, c, {.threads = -1}) == Has{"threads is -1"});
      const Kokkos::View<double**, Kokkos::LayoutStride, decltype(space)> folded(
          c.data(), Kokkos::LayoutStride(2, 1, 2, 1));
      CHECK(error("N", a, b, folded) == Has{"make some of its entries coincide"});

      const auto after = on_host(whole);
      CHECK(std::equal(after.data(), after.data() + 36,
                       on_host(ramp<double, LayoutLeft>(space, 6, 6)).data()));
    });
  }

  TEST_CASE("k = 0 scales C on the caller's instance") {
    on_test_space([](auto space) {
      Random random(18);
      auto problem = random_problem<double>(random, {900, 900, 0});
      problem.beta = 2;
      const auto result = solve(new_instance(space), problem, {}, 10);
      problem.beta = 1024;
      CHECK(Reference<double>(problem).fault(result) == "");
    });
  }

  TEST_CASE("eight threads on two instances get what they would get in turn") {
    on_test_space([](auto space) {
      constexpr int threads = 8;
      const std::array instances{new_instance(space), new_instance(space)};
      const std::array methods{GemmOptions{}, strassen(3),
                               GemmOptions{.algorithm = Algorithm::portable}};
      Random random(19);
      std::array<Problem<double>, threads> problems;
      std::array<std::vector<double>, threads> results;
      for (int t = 0; t < threads; ++t) {
        problems[t] = varied_problem<double>(random, {90 + t, 100, 80}, Layouts::any);
      }
      const auto run = [&](int t) {
        return solve(instances[t % 2], problems[t], methods[t % 3], 6);
      };
      {
        std::vector<std::jthread> callers(threads);
        for (int t = 0; t < threads; ++t) {
          callers[t] = std::jthread([&, t] { results[t] = run(t); });
        }
      }
      for (int t = 0; t < threads; ++t) CHECK(same_bits(results[t], run(t)));
    });
  }

  TEST_CASE("the caller's workspace grows once, and is then reused") {
    on_test_space([](auto space) {
      Random random(20);
      Workspace workspace;
      GemmOptions options = strassen(3);
      options.workspace = &workspace;
      const auto bytes_after = [&](Index n) {
        const auto problem = random_problem<double>(random, {n, n, n});
        CHECK(Reference<double>(problem).fault(solve(space, problem, options), 3) == "");
        return workspace.bytes();
      };
      CHECK(workspace.bytes() == 0);
      const std::size_t small = bytes_after(32);
      const std::size_t large = bytes_after(96);
      CHECK(small > 0);
      CHECK(large > small);
      CHECK(bytes_after(64) == large);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
