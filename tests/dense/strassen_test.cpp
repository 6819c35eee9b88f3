#include <doctest/doctest.h>

#include "support/problems.hpp"

namespace lockstep::test {
namespace {

/// Strassen is exact on small integers, so no tolerance can hide a wrong term.
template <class T>
void round_to_integers(Problem<T>& problem) {
  const auto round = [](T& x) {
    if constexpr (std::is_floating_point_v<T>) {
      x = std::round(2 * x);
    } else {
      x = {std::round(2 * x.real()), std::round(2 * x.imag())};
    }
  };
  std::ranges::for_each(problem.buffer, round);
  round(problem.alpha);
  round(problem.beta);
}

int depth_for(const GemmOptions& options, Index n) {
  return detail::choose_strassen_depth(options, {n, n + 5, 2 * n}, {"", 1, 100});
}

TEST_SUITE("strassen") {
  TEST_CASE_TEMPLATE("is exact on integers, for any shape, layout and depth", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(5);
    for (int trial = 0; trial < 36; ++trial) {
      const int depth = 1 + trial % 3;
      const detail::Shape shape{between(random, 1, 70), between(random, 1, 70),
                                between(random, 1, 70)};
      auto problem = varied_problem<T>(random, shape, Layouts::any);
      round_to_integers(problem);
      const Reference<T> reference(problem);
      for (const auto& engine : engines<T>()) {
        CAPTURE(engine.name);
        CAPTURE(depth);
        CHECK(reference.fault(engine.solve(problem, strassen(depth))) == "");
      }
    }
  }

  TEST_CASE("is exact on integers at the depths that form sums and results twice") {
    Random random(6);
    for (const int depth : {4, 5}) {
      auto problem = varied_problem<double>(random, {67, 39, 71}, Layouts::any);
      round_to_integers(problem);
      problem.alpha = 2;
      const Reference<double> reference(problem);
      for (const auto& engine : engines<double>()) {
        CAPTURE(engine.name);
        CHECK(reference.fault(engine.solve(problem, strassen(depth))) == "");
      }
    }
  }

  TEST_CASE_TEMPLATE("keeps its normwise bound when whole tiles have several targets", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(7);
    auto problem = random_problem<T>(random, {521, 270, 67}, Layouts::aligned, 'N', 'C');
    problem.beta = -1;
    const Reference<T> reference(problem);
    for (const auto& engine : engines<T>()) {
      CAPTURE(engine.name);
      const auto standard = engine.solve(problem);
      for (const int depth : {1, 2}) {
        const auto result = engine.solve(problem, strassen(depth));
        CHECK(reference.fault(result, depth) == "");
        CHECK_FALSE(same_bits(result, standard));
      }
    }
  }

  TEST_CASE("is used only when named, or when normwise accuracy is enough and it pays") {
    CHECK(depth_for({}, 100000) == 0);
    CHECK(depth_for({.algorithm = Algorithm::tiled, .accuracy = Accuracy::normwise}, 100000) == 0);
    CHECK(depth_for({.accuracy = Accuracy::normwise}, 199) == 0);
    CHECK(depth_for({.accuracy = Accuracy::normwise}, 200) == 1);
    CHECK(depth_for({.accuracy = Accuracy::normwise}, 400) == 2);
    CHECK(depth_for(strassen(0), 10) == 1);
    CHECK(depth_for(strassen(3), 1000) == 3);
    CHECK(depth_for(strassen(6), 9) == 3);
    CHECK(depth_for(strassen(2), 1) == 0);
  }
}

}  // namespace
}  // namespace lockstep::test
