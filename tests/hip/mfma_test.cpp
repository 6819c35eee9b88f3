#include <doctest/doctest.h>

#include <lockstep/dense/detail/contract/backend.hpp>
#include <lockstep/dense/detail/contract/registry.hpp>

#include "hip/model_engine.hpp"
#include "support/problems.hpp"

namespace lockstep::test {
namespace {

constexpr detail::Queue host{.kind = detail::Queue::Kind::host};

TEST_SUITE("mfma") {
  TEST_CASE_TEMPLATE("every tiling is right on a model of the instruction", T,
                     LOCKSTEP_TEST_SCALARS) {
    using Model = ModelEngine<detail::EngineScalarOf<T>>;
    const ResultLayout layout = sizeof(RealOf<T>) == 8 ? f64_result : f32_result;
    const EngineUnderTest<T> engine{"model", std::make_shared<Model>(layout), host};
    Random random(5);
    for (int trial = 0; trial < 16; ++trial) {
      const Index least = trial < 8 ? 1 : detail::is_complex<detail::EngineScalarOf<T>> ? 64 : 128;
      const detail::Shape shape{least + between(random, 0, 20), least + between(random, 0, 20),
                                between(random, 2, 40)};
      auto problem = varied_problem<T>(random, shape, Layouts::any);
      const Reference<T> reference(problem);
      for (const detail::Plan& plan : engine.routes(problem, 1)) {
        CAPTURE(engine.path_of(plan));
        CHECK(reference.fault(engine.solve_by(problem, plan, 1)) == "");
      }
      if (trial == 15) CHECK(reference.fault(engine.solve(problem, strassen(2)), 2) == "");
    }
  }

  TEST_CASE("the self-test passes it with the documented layout, and fails it with another") {
    const auto passes = [](ResultLayout layout) {
      return detail::passes_self_test<double>({ModelEngine<double>(layout), host},
                                              {*detail::best_backend<double>(host).engine, host});
    };
    CHECK(passes(f64_result));
    CHECK_FALSE(passes(f32_result));
  }
}

}  // namespace
}  // namespace lockstep::test
