#include "flow/functions.hpp"

namespace lockstep::perf {
namespace {

constexpr double pi = std::numbers::pi;

FlowProblem table() {
  FlowProblem problem = problem_like<PlainTable>("table");
  problem.random = [](Random& r) { return FlowInputs{std::exp(r.between(-0.2, 5.2))}; };
  problem.physical = [](Index cell) {
    return FlowInputs{std::exp(2.5 + 2.6 * std::sin(static_cast<double>(cell) / 900))};
  };
  problem.answer = [spline = Spline()](const FlowInputs& in, Index) {
    FlowAnswer answer =
        widely_computed(PlainTable{{}, spline.knots.data(), spline.coefficients.data()}, in);
    answer.path =
        static_cast<double>(std::ranges::upper_bound(spline.knots, in[0]) - spline.knots.begin());
    return answer;
  };
  problem.prepare = prepare_table;
  return problem;
}

/// For 0 <= M <= pi, the root lies between M and M + e.
FlowInputs orbit(double e, double mean) { return {mean, mean + e, e, mean}; }

FlowProblem kepler() {
  FlowProblem problem = problem_like<PlainKepler>("kepler");
  problem.random = [](Random& r) {
    const double e = r.between(0.001, 0.999);
    return orbit(e, r.between(0.001, pi - 0.001));
  };
  // A catalogue of orbits, most of them nearly round, each at 200 times.
  problem.physical = [](Index i) {
    const Index body = i / 200;
    const double spread = std::fmod(static_cast<double>(body) * std::numbers::phi, 1);
    return orbit(0.001 + 0.99 * std::pow(spread, 3),
                 pi * (static_cast<double>(i % 200) + 0.5) / 200);
  };
  problem.answer = [](const FlowInputs& in, Index) {
    const PlainKepler wide{{}, 0};
    FlowAnswer answer = widely_computed(wide, in);
    const double slope = 1 - in[2] * std::cos(answer.outputs[0]);
    // A last step that bisects leaves an error of the solver's own tolerance.
    answer.scales[0] =
        answer.scales[0] / slope + PlainKepler{}.tolerance / (16 * epsilon_of<double>);
    answer.path = std::floor(64 * in[2] / slope);
    return answer;
  };
  problem.prepare = prepare_kepler;
  problem.cpu_size = 30'000;
  return problem;
}

FlowProblem activation() {
  FlowProblem problem = problem_like<PlainActivation>("activation");
  problem.random = [](Random& r) {
    return FlowInputs{std::floor(r.between(0, PlainActivation::kinds)), r.between(-4, 4)};
  };
  // Layers of 1000 neurons with one function each.
  problem.physical = [](Index i) {
    const auto x = static_cast<double>(i);
    return FlowInputs{static_cast<double>(i / 1000 % PlainActivation::kinds),
                      2 * (std::sin(x * x) + std::sin(1.7 * x))};
  };
  problem.answer = [](const FlowInputs& in, Index) {
    FlowAnswer answer = widely_computed(PlainActivation{}, in);
    answer.scales[0] = std::max(1.0, std::abs(in[1]));
    answer.path = in[0];
    return answer;
  };
  problem.prepare = prepare_activation;
  return problem;
}

}  // namespace

/// Each piece is the Taylor polynomial of sqrt(x) at its knot.
Spline::Spline() {
  for (int i = 0; i <= pieces; ++i) knots.push_back(std::exp(5.0 * i / pieces));
  for (int i = 0; i < pieces; ++i) {
    const double x = knots[i];
    const double root = std::sqrt(x);
    coefficients.insert(coefficients.end(),
                        {root, root / (2 * x), -root / (8 * x * x), root / (16 * x * x * x)});
  }
}

std::vector<FlowProblem> function_problems() { return {table(), kepler(), activation()}; }

}  // namespace lockstep::perf
