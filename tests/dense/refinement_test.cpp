// Solutions in mixed precision.

#include <doctest/doctest.h>

#include "support/errors.hpp"
#include "support/proxies.hpp"
#include "support/systems.hpp"

namespace lockstep::test {
namespace {

template <class T>
Refinement solve_mixed(System<T>& system) {
  using Scalar = detail::EngineScalarOf<T>;
  const lu::MixedContexts<Scalar> context{
      context_with<Scalar>(), context_with<lu::SingleOf<Scalar>>(), context_with<double>()};
  Refinement refinement;
  in_device_memory(system.buffer, [&](void* base) {
    refinement = lu::gesv_mixed(context, system.at(base, system.a).read_only(),
                                system.at(base, system.b).read_only(), system.at(base, system.x));
  });
  return refinement;
}

/// The residual that it stops at has rounding errors of its own.
template <class T>
Refinement check_mixed(const System<T>& before) {
  System<T> after = before;
  const Refinement refinement = solve_mixed(after);
  const double units = 2 + 1.5 * std::max(std::sqrt(before.a.rows), 4.0);
  CHECK(fault_of_solution(before.exact(before.a), after.exact(after.x), before.exact(before.b),
                          units) == "");
  CHECK(after.has_changed_only(before, {after.x}));
  return refinement;
}

TEST_SUITE("refinement") {
  TEST_CASE_TEMPLATE("a few steps reach the residual of double precision", T, double,
                     std::complex<double>) {
    Random random(1);
    for (const Index n : {0, 1, 2, 15, 16, 17, 100, 300}) {
      INFO(n);
      const Refinement refinement =
          check_mixed(System<T>(random, n, n, between(random, 1, 20), Layouts::any));
      CHECK(!refinement.fell_back);
      CHECK(refinement.steps >= (n > 0 ? 1 : 0));
      CHECK(refinement.steps <= 5);
    }
  }

  TEST_CASE("entries far outside the range of float, and zero columns, need no fallback") {
    Random random(2);
    for (const double scale : {1e-150, 1e150}) {
      System<double> system(random, 60, 60, 3);
      const double of_columns[] = {1e-100, 0, 1e100};
      system.set(system.a, [&](Index i, Index j) { return scale * system(system.a, i, j); });
      system.set(system.b,
                 [&](Index i, Index j) { return of_columns[j] * system(system.b, i, j); });
      CHECK(!check_mixed(system).fell_back);
    }
  }

  TEST_CASE_TEMPLATE("it falls back where float cannot tell the rows apart", T, double,
                     std::complex<double>) {
    Random random(3);
    for (const double distance : {1e-9, 1e-12}) {
      System<T> system(random, 80, 80, 2, Layouts::any);
      system.set(system.a, [&](Index i, Index j) {
        return i < 40 ? system(system.a, i, j)
                      : system(system.a, i - 40, j) + distance * random_scalar<T>(random);
      });
      const Refinement refinement = check_mixed(system);
      CHECK(refinement.fell_back);
      CHECK(refinement.steps < 10);
    }
  }

  TEST_CASE("a matrix that is singular or holds NaN is reported with its column") {
    Random random(4);
    System<double> system(random, 30, 30, 1);
    for (Index i = 0; i < 30; ++i) system(system.a, i, 11) = 0;
    CHECK(error_of<SingularMatrix>([&] { solve_mixed(system); }) ==
          "lockstep::gesv_mixed: A is singular: the pivot is zero in column 12");
    system(system.a, 20, 4) = not_a_number<double>();
    CHECK(error_of<SingularMatrix>([&] { solve_mixed(system); }) == Has{"not finite in column 5"});
  }

  TEST_CASE("a NaN among the right-hand sides stays in its own column") {
    Random random(5);
    System<double> system(random, 30, 30, 2);
    system(system.b, 7, 1) = not_a_number<double>();
    CHECK(solve_mixed(system).fell_back);
    CHECK(std::isnan(system(system.x, 0, 1)));
    system.x.cols = system.b.cols = 1;
    CHECK(fault_of_solution(system.exact(system.a), system.exact(system.x), system.exact(system.b),
                            8) == "");
  }
}

}  // namespace
}  // namespace lockstep::test
