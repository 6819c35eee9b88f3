// Level 3, Cholesky and QR as users call them, on the tuned engines and on the portable ones.

#include <doctest/doctest.h>

#include <lockstep/dense/cholesky.hpp>
#include <lockstep/dense/qr.hpp>
#include <lockstep/dense/symmetric.hpp>
#include <lockstep/dense/trmm.hpp>

#include "support/errors.hpp"
#include "support/graph.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

using Z = Kokkos::complex<double>;

/// Row by row.
template <class T, class Space>
struct Example {
  Example(const Space& own, Index rows, const std::vector<T>& entries)
      : space(own),
        memory(to_view(own, entries)),
        view(memory.data(), rows, std::ssize(entries) / rows) {}

  [[nodiscard]] bool is_near(const std::vector<T>& wanted) const {
    return std::ranges::equal(to_vector(space, memory), wanted,
                              [](T x, T y) { return Kokkos::abs(Z(x - y)) < 1e-13; });
  }

  Space space;
  decltype(to_view(std::declval<Space>(), std::vector<T>())) memory;
  Kokkos::View<T**, Kokkos::LayoutRight, Space> view;
};

template <class Space>
void check_products(const Space& space, const GemmOptions& options) {
  using Matrix = Example<Z, Space>;
  const Z i(0, 1);
  const Matrix a(space, 2, {1, i, 2, 3});
  const Matrix b(space, 2, {0, 1, i, 0});
  const auto result_of = [&](const auto& call) {
    const Matrix c(space, 2, {1, 7, 1, 1});
    call(c.view);
    return to_vector(space, c.memory);
  };
  using Entries = std::vector<Z>;
  CHECK(result_of([&](auto& c) { syrk(space, "L", "N", 1, a.view, 0, c, options); }) ==
        Entries{0, 7, Z(2, 3), 13});
  CHECK(result_of([&](auto& c) { herk(space, "L", "N", 1, a.view, 2, c, options); }) ==
        Entries{4, 7, Z(4, -3), 15});
  CHECK(result_of([&](auto& c) { syr2k(space, "L", "N", 1, a.view, b.view, 0, c, options); }) ==
        Entries{Z(0, 2), 7, Z(3, 1), Z(0, 4)});
  CHECK(result_of([&](auto& c) { her2k(space, "L", "N", i, a.view, b.view, 0, c, options); }) ==
        Entries{-2, 7, Z(1, 3), 4});
  CHECK(result_of([&](auto& c) {
          gemmt(space, "U", "N", "N", 1, a.view, b.view, 0, c, options);
        }) == Entries{-1, 1, 1, 2});
  CHECK(result_of([&](auto& c) { symm(space, "L", "U", 1, a.view, b.view, 0, c, options); }) ==
        Entries{-1, 1, Z(0, 3), i});
  CHECK(result_of([&](auto& c) { hemm(space, "L", "U", 1, a.view, b.view, 0, c, options); }) ==
        Entries{-1, 1, Z(0, 3), -i});
  CHECK(result_of([&](auto& c) { trmm(space, "L", "L", "N", "N", 2, a.view, c, options); }) ==
        Entries{2, 14, 10, 34});
}

template <class Space>
void check_factorisations(const Space& space, const GemmOptions& options) {
  using Matrix = Example<double, Space>;
  const Matrix definite(space, 2, {4, -99, 2, 10});
  const auto x = to_view(space, std::vector<double>{8, 22});
  posv(space, "L", definite.view, x, options);
  CHECK(definite.is_near({2, -99, 1, 3}));
  CHECK(to_vector(space, x) == std::vector<double>{1, 2});
  const Matrix sides(space, 2, {4, 2, 2, 10});
  potrs(space, "L", definite.view, sides.view, options);
  CHECK(sides.is_near({1, 0, 0, 1}));
  CHECK(error_of<NotPositiveDefinite>([&] { potrf(space, "U", definite.view, options); }) ==
        "lockstep::potrf: A is not positive definite: the pivot is not positive in column 2");

  const std::vector<double> tall{3, 3, 4, 4, 0, 2};
  const Matrix a(space, 3, tall);
  const Matrix c(space, 3, tall);
  const auto tau = to_view(space, std::vector<double>(2));
  const auto info = to_view(space, std::vector{7});
  geqrf(space, a.view, tau, info, options);
  CHECK(to_vector(space, info).front() == 0);
  ormqr(space, "L", "T", a.view, tau, c.view, options);
  const double sign = to_vector(space, c.memory)[3] / 2;
  CHECK(c.is_near({-5, -5, 0, 2 * sign, 0, 0}));
  orgqr(space, a.view, tau, options);
  CHECK(a.is_near({-0.6, 0, -0.8, 0, 0, sign}));

  const Matrix q(space, 3, tall);
  const Matrix r(space, 2, {9, 9, 9, 9});
  orthonormalize(space, q.view, r.view, options);
  CHECK(r.is_near({5, 5, 0, 2}));
  orthonormalize(space, q.view, options);
  CHECK(q.is_near({0.6, 0, 0.8, 0, 0, 1}));

  const Matrix ones(space, 3, {1, 1, 1});
  const Matrix samples(space, 3, {1, 2, 6});
  gels(space, "N", ones.view, samples.view, options);
  CHECK(to_vector(space, samples.memory).front() == doctest::Approx(3));
}

TEST_SUITE("level3_views") {
  TEST_CASE("each routine gives what was worked out by hand") {
    on_test_space([](const auto& usual) {
      const auto space = new_instance(usual);
      for (const Algorithm algorithm : {Algorithm::automatic, Algorithm::portable}) {
        check_products(space, {.algorithm = algorithm});
        check_factorisations(space, {.algorithm = algorithm});
      }
    });
  }

  TEST_CASE("wrong arguments are named") {
    using Matrix = Kokkos::View<Z**, Kokkos::HostSpace>;
    const Matrix tall("tall", 3, 2);
    const Matrix wide("wide", 2, 3);
    const Matrix square("square", 2, 2);
    const Matrix other("other", 2, 2);
    const Kokkos::View<Z*, Kokkos::HostSpace> tau("tau", 3);
    const auto two = Kokkos::subview(tau, std::pair(0, 2));
    CHECK(error_of([&] { syrk("L", "N", 1, tall, 0, square); }) ==
          "lockstep::syrk: C is 2 x 2; it must be 3 x 3, as op(A) has 3 rows");
    CHECK(error_of([&] { herk("L", "T", 1, tall, 0, square); }) ==
          Has{R"(trans is "T"; it must be "N" or "C")"});
    CHECK(error_of([&] { syr2k("L", "T", 1, tall, wide, 0, square); }) ==
          Has{"B is 2 x 3; it must be 3 x 2, like A"});
    CHECK(error_of([&] { her2k("X", "N", 1, wide, wide, 0, square); }) == Has{R"(uplo is "X")"});
    CHECK(error_of([&] { gemmt("L", "N", "N", 1, square, tall, 0, other); }) ==
          Has{"op(B) must have 2 rows"});
    CHECK(error_of([&] { gemmt("L", "N", "T", 1, square, tall, 0, wide); }) ==
          Has{"C is 2 x 3; it must be square"});
    CHECK(error_of([&] { symm("R", "L", 1, square, wide, 0, wide); }) ==
          Has{"B is 2 x 3; it must have 2 columns, like A"});
    CHECK(error_of([&] { hemm("L", "L", 1, square, other, 0, other); }) ==
          Has{"C shares elements with B"});
    CHECK(error_of([&] { trmm("L", "L", "N", "N", 1, tall, square); }) ==
          Has{"A is 3 x 2; it must be square"});
    CHECK(error_of([&] { potrf("L", wide); }) == Has{"it must be square"});
    CHECK(error_of([&] { posv("L", square, tau); }) == Has{"B is 3 x 1; it must have 2 rows"});
    CHECK(error_of<SingularMatrix>([&] { potrs("L", square, two); }) == Has{"zero in column 1"});
    CHECK(error_of([&] { geqrf(tall, tau); }) == Has{"tau has 3 entries; it must have 2"});
    CHECK(error_of([&] { ormqr("L", "N", tall, two, square); }) ==
          Has{"C is 2 x 2; it must have 3 rows, like Q"});
    CHECK(error_of([&] { orgqr(tall, tau); }) == Has{"it may have at most 2"});
    CHECK(error_of([&] { gels("N", wide, two); }) == Has{"B is 2 x 1; it must have 3 rows"});
    CHECK(error_of([&] { orthonormalize(wide); }) == Has{"at least as many rows as columns"});
    CHECK(error_of([&] { orthonormalize(tall, wide); }) == Has{"R is 2 x 3; it must be 2 x 2"});
  }
}

TEST_SUITE("graphs") {
  TEST_CASE("QR and syrk are captured, and the replay gives orthonormal columns") {
    using Space = Kokkos::DefaultExecutionSpace;
    constexpr Index rows = 700;
    constexpr Index cols = 300;
    std::vector<double> entries(rows * cols);
    for (Index e = 0; e < rows * cols; ++e) {
      entries[e] = std::sin(static_cast<double>(e * e % 1009));
    }
    std::vector<double> identity(cols * cols);
    for (Index k = 0; k < cols; ++k) identity[k * (cols + 1)] = 1;
    Graph::on_non_blocking_stream([&](const Space& space) {
      const Example<double, Space> a(space, rows, entries);
      const Example<double, Space> gram(space, cols, std::vector<double>(cols * cols));
      const auto tau = to_view(space, std::vector<double>(cols));
      const Graph graph(space, [&] {
        geqrf(space, a.view, tau);
        orgqr(space, a.view, tau);
        syrk(space, "L", "T", 1, a.view, 0, gram.view);
      });
      graph.launch(space);
      CHECK(gram.is_near(identity));
    });
  }
}

}  // namespace
}  // namespace lockstep::test
