// What the guard accepts must be accurate, and what it cannot vouch for must be refused.

#include <doctest/doctest.h>

#include <map>

#include "inspect/residues.hpp"
#include "support/errors.hpp"
#include "support/residues.hpp"
#include "workloads/exact_product.hpp"
#include "workloads/gemm.hpp"
#include "workloads/hard_inputs.hpp"

namespace lockstep::test {
namespace {

/// log2 of the largest norm(row) norm(column) / (|A||B|)ij, which the guard has to bound.
template <class T>
double true_spread(Problem<T>& problem) {
  double worst = 1;
  for (Index i = 0; i < problem.c.rows; ++i) {
    for (Index j = 0; j < problem.c.cols; ++j) {
      double squares_a = 0;
      double squares_b = 0;
      double products = 0;
      for (Index k = 0; k < problem.a.cols; ++k) {
        const double a = std::abs(problem(problem.a, i, k));
        const double b = std::abs(problem(problem.b, k, j));
        squares_a += a * a;
        squares_b += b * b;
        products += a * b;
      }
      if (squares_a * squares_b > 0) {
        worst = std::max(worst, std::sqrt(squares_a * squares_b) / products);
      }
    }
  }
  return std::log2(worst);
}

template <class T>
Obstacle obstacle_in(const Problem<T>& problem) {
  const auto solution = solve_by_residues(problem);
  if (!solution.outcome.is_accepted()) CHECK(same_bits(solution.buffer, problem.buffer));
  return solution.outcome.verdict.obstacle;
}

TEST_SUITE("residue_guard") {
  TEST_CASE_TEMPLATE("its spread is never too low, on graded and sparse entries", T,
                     LOCKSTEP_TEST_SCALARS) {
    if (!has_residues()) return;
    Random random(72);
    int accepted = 0;
    for (int round = 0; round < 60; ++round) {
      auto problem = random_problem<T>(
          random, {between(random, 1, 4), between(random, 1, 4), between(random, 2, 60)},
          Layouts::any);
      const Index range = between(random, 0, 8);
      const Index zeros = between(random, 0, 4);
      for (const Placement& matrix : {problem.a, problem.b}) {
        fill(problem, matrix, [&] {
          const T entry = round % 2 == 0 ? T(1) : random_scalar<T>(random);
          const auto scale = static_cast<RealOf<T>>(1 << between(random, 0, range));
          return between(random, 0, 9) < zeros ? T(0) : entry * scale;
        });
      }
      const auto solution = solve_by_residues(problem);
      if (!solution.outcome.is_accepted()) continue;
      ++accepted;
      CHECK(solution.outcome.verdict.spread >= true_spread(problem) - 1e-6);
      CHECK(Reference<T>(problem).for_residues().fault(solution.buffer) == "");
    }
    CHECK(accepted >= 20);
  }

  TEST_CASE_TEMPLATE("one Inf, NaN or subnormal entry is refused, wherever it is", T,
                     LOCKSTEP_TEST_SCALARS) {
    if (!has_residues()) return;
    using Limits = std::numeric_limits<RealOf<T>>;
    Random random(73);
    for (const auto poison : {Limits::infinity(), -Limits::quiet_NaN(), Limits::denorm_min()}) {
      for (int round = 0; round < 4; ++round) {
        auto problem = varied_problem<T>(random, {37, 9, on_gpu() ? 2500 : 20}, Layouts::any);
        const Placement& matrix = round % 2 == 0 ? problem.a : problem.b;
        T& entry = round < 2 ? problem(matrix, matrix.rows - 1, matrix.cols - 1)
                             : problem(matrix, between(random, 0, matrix.rows - 1),
                                       between(random, 0, matrix.cols - 1));
        entry = poison;
        if constexpr (!std::is_floating_point_v<T>) entry = round % 3 == 0 ? T(1, poison) : entry;
        CHECK(obstacle_in(problem) == Obstacle::extreme_entries);
      }
    }
  }

  TEST_CASE("a line whose squares underflow is not taken for zero") {
    if (!has_residues()) return;
    Random random(74);
    auto problem = random_problem<double>(random, {5, 5, 30});
    for (Index k = 0; k < 30; ++k) problem(problem.a, 2, k) *= 1e-200;
    CHECK(obstacle_in(problem) == Obstacle::extreme_entries);
  }

  TEST_CASE("a complex-step derivative is refused, and real entries of a complex type are not") {
    if (!has_residues()) return;
    Random random(75);
    auto problem = random_problem<std::complex<double>>(random, {5, 5, 64});
    fill(problem, problem.a, [&] { return std::complex(random_scalar<double>(random), 1e-30); });
    CHECK(obstacle_in(problem) == Obstacle::grading);
    fill(problem, problem.a, [&] { return random_scalar<double>(random); });
    CHECK(obstacle_in(problem) == Obstacle::none);
    for (const double step : {1e-12, 1e-200}) {
      problem(problem.a, 2, 7).imag(step);
      CHECK(obstacle_in(problem) == Obstacle::grading);
    }
  }

  TEST_CASE("each hard input is refused for its cause, or is right to a few units of rounding") {
    if (!has_residues()) return;
    const std::map<std::string, Obstacle> refused_in_double{
        {"graded-2", Obstacle::grading},         {"graded-4", Obstacle::grading},
        {"graded-8", Obstacle::grading},         {"scaled-inside", Obstacle::grading},
        {"triangular", Obstacle::zeros},         {"identity", Obstacle::zeros},
        {"overflow", Obstacle::extreme_entries}, {"underflow", Obstacle::extreme_entries}};
    for (const auto& [workload, type] : perf::product_types()) {
      for (const std::string& input : perf::hard_input_names()) {
        if (input == "long" || input == "graded-1.5") continue;  // slow, and on the border
        CAPTURE(type.single);
        CAPTURE(type.complex);
        CAPTURE(input);
        auto [a, b] = perf::hard_input(input, type, on_gpu() ? 300 : 32);
        perf::HostMatrix c(type, a.rows(), b.cols());
        perf::DeviceProduct product{type, c.rows(), c.cols(), a.cols()};
        const auto copies = device().place(product, a, b, c);
        const GemmOptions named{.algorithm = Algorithm::residues};
        const auto report = inspect::examine_residues(device().processor(), product, named);
        if (!refused_in_double.contains(input)) {
          CHECK(report.is_accepted);
        } else if (!type.single) {
          CHECK(report.reason == Has{describe(refused_in_double.at(input))});
        }

        const std::string engine = device().multiply(product, named).engine;
        CHECK(engine.ends_with("-residues") == report.is_accepted);
        device().download(c, product.c);
        const perf::Verdict verdict = perf::ExactProduct(a, b)(c);
        CHECK(verdict.ok);
        // Equal entries all round the same way.
        const double units = input == "constant" ? 3 * std::sqrt(a.cols()) + 2 : 4;
        if (report.is_accepted) CHECK(verdict.error <= units * type.unit_roundoff());
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::test
