#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "flow/problem.hpp"
#include "support/flow.hpp"

namespace lockstep::test {

inline perf::FlowProblem problem_named(const std::string& name) {
  const auto problems = perf::flow_problems();
  return *std::ranges::find(problems, name, &perf::FlowProblem::name);
}

/// The tool checks every strategy in double. This checks a flattened kernel in float, on a
/// workload's data and against its oracle.
template <std::size_t Inputs, std::size_t Outputs, class Space, class Kernel>
void check_in_float(const Space& space, const std::string& workload, const Kernel& kernel) {
  const perf::FlowProblem problem = problem_named(workload);
  const perf::HostMatrix data = perf::flow_inputs(problem, "shuffled", 2001);
  Columns<float, Inputs> in;
  std::vector<perf::FlowAnswer> answers;
  for (Index i = 0; i < data.rows(); ++i) {
    perf::FlowInputs element = perf::inputs_of_element(data, i);
    for (std::size_t j = 0; j < Inputs; ++j) element[j] = in[j].emplace_back(element[j]);
    answers.push_back(problem.answer(element, i));
  }
  const auto found = transformed<Outputs>(space, flattened, kernel, in);
  const double tolerance = problem.tolerance * std::numeric_limits<float>::epsilon();
  int wrong = 0;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    for (std::size_t o = 0; o < Outputs; ++o) {
      wrong +=
          std::abs(found[o][i] - answers[i].outputs[o]) <= tolerance * answers[i].scales[o] ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
}

/// Lets a kernel whose first input is an integer take it from a column of reals.
template <class Kernel>
struct WithIntegerFirst {
  Kernel kernel;

  template <class Flow, class Real, class... Rest>
  KOKKOS_FUNCTION auto operator()(Flow flow, Real first, Rest... rest) const {
    return kernel(flow, Like<Real, int>(first), rest...);
  }
};

inline doctest::Approx near(double value, double relative) {
  return doctest::Approx(value).epsilon(relative).scale(std::numeric_limits<double>::min());
}

}  // namespace lockstep::test
