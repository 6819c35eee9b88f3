// The drop-in's LU, where LAPACK's own tests do not look.

#include <doctest/doctest.h>

#include "blas/interface.hpp"
#include "support/systems.hpp"

namespace lockstep::test {
namespace {

int call_dgesv(System<double>& system) {
  const auto n = static_cast<int>(system.a.rows);
  const auto sides = static_cast<int>(system.b.cols);
  double* const base = system.buffer.data();
  int info = -99;
  dgesv_(&n, &sides, base + system.a.offset, &n, system.pivots_at(base).data,
         base + system.b.offset, &n, &info);
  return info;
}

TEST_SUITE("blas") {
  TEST_CASE("dgesv solves a system of several panels, and reports a singular one's column") {
    Random random(1);
    System<double> before(random, 420, 420, 2);
    System<double> after = before;
    CHECK(call_dgesv(after) == 0);
    CHECK(fault_of_solution(before.exact(before.a), after.exact(after.b), before.exact(before.b),
                            50) == "");

    for (Index i = 0; i < 420; ++i) before(before.a, i, 300) = 0;
    after = before;
    CHECK(call_dgesv(after) == 301);
    CHECK(after.has_changed_only(before, {after.a, after.for_pivots}));
  }

  TEST_CASE("as in LAPACK, NaN is no error: it reaches the solution, with pivots in range") {
    Random random(2);
    System<double> system(random, 8, 8, 1);
    system.set(system.a, [](Index, Index) { return not_a_number<double>(); });
    CHECK(call_dgesv(system) == 0);
    CHECK(std::ranges::all_of(system.pivots(), [](int row) { return row >= 1 && row <= 8; }));
    for (Index i = 0; i < 8; ++i) CHECK(std::isnan(system(system.b, i, 0)));
  }

  TEST_CASE("dgetrf gives [0 a; a 0] finite factors for a tiny a") {
    for (const double a : {1e-306, 1e-310}) {
      std::vector<double> matrix{0, a, a, 0};
      const int n = 2;
      int pivots[2] = {};
      int info = -99;
      dgetrf_(&n, &n, matrix.data(), &n, pivots, &info);
      CHECK(info == 0);
      CHECK(matrix == std::vector<double>{a, 0, 0, a});
    }
  }

  TEST_CASE("as in the reference BLAS, dtrsm leaves a zero that meets a zero on the diagonal") {
    const double lower[] = {0, 1, 0, 2};
    std::vector<double> b{0, 6};
    const int n = 2;
    const int one = 1;
    const double alpha = 1;
    dtrsm_("L", "L", "N", "N", &n, &one, &alpha, lower, &n, b.data(), &n);
    CHECK(b == std::vector<double>{0, 3});
  }

  TEST_CASE("dgetrs refuses a pivot that would take it out of bounds") {
    const double factors[] = {1, 0, 0, 1};
    const int pivots[] = {1, 3};
    double b[] = {5, 6};
    const int n = 2;
    const int one = 1;
    int info = 0;
    dgetrs_("N", &n, &one, factors, &n, pivots, b, &n, &info);
    CHECK(info == -6);
    CHECK(b[1] == 6);
  }
}

}  // namespace
}  // namespace lockstep::test
