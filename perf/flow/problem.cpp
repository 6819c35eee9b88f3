#include "flow/problem.hpp"

#include <iterator>
#include <utility>

#include "flow/functions.hpp"
#include "flow/gas.hpp"
#include "flow/neutrons.hpp"
#include "flow/solids.hpp"
#include "flow/synthetic.hpp"
#include "report/result.hpp"

namespace lockstep::perf {
namespace {

void set_element(HostMatrix& inputs, Index element, const FlowInputs& values) {
  for (Index j = 0; j < inputs.cols(); ++j) inputs.set(element, j, values[j]);
}

HostMatrix sorted_by_path(const FlowProblem& problem, const HostMatrix& inputs) {
  std::vector<std::pair<double, Index>> order(inputs.rows());
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < inputs.rows(); ++i) {
    order[i] = {problem.answer(inputs_of_element(inputs, i), i).path, i};
  }
  std::ranges::stable_sort(order, {}, &std::pair<double, Index>::first);
  HostMatrix sorted(inputs.type(), inputs.rows(), inputs.cols());
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < inputs.rows(); ++i) {
    set_element(sorted, i, inputs_of_element(inputs, order[i].second));
  }
  return sorted;
}

HostMatrix with_strays(HostMatrix sorted, const HostMatrix& shuffled, double percent) {
  Random random(-1);
  for (Index i = 0; i < sorted.rows(); ++i) {
    if (random.between(0, 100) < percent) set_element(sorted, i, inputs_of_element(shuffled, i));
  }
  return sorted;
}

}  // namespace

std::vector<FlowProblem> flow_problems() {
  std::vector<FlowProblem> all;
  for (const auto topic :
       {gas_problems, solid_problems, function_problems, neutron_problems, synthetic_problems}) {
    std::ranges::move(topic(), std::back_inserter(all));
  }
  return all;
}

FlowInputs inputs_of_element(const HostMatrix& inputs, Index element) {
  FlowInputs values{};
  for (Index j = 0; j < inputs.cols(); ++j) values[j] = inputs.get(element, j).real();
  return values;
}

HostMatrix flow_inputs(const FlowProblem& problem, const std::string& input, Index elements) {
  constexpr Index batch = 4096;  // with a generator each, so that threads do not change the data
  const bool physical = input == "physical";
  HostMatrix inputs({}, elements, problem.inputs);
#pragma omp parallel for schedule(static)
  for (Index first = 0; first < elements; first += batch) {
    Random random(first);
    for (Index i = first; i < std::min(first + batch, elements); ++i) {
      set_element(inputs, i, physical ? problem.physical(i) : problem.random(random));
    }
  }
  if (input == "sorted") return sorted_by_path(problem, inputs);
  if (const auto percent = percent_of_strays(input)) {
    return with_strays(sorted_by_path(problem, inputs), inputs, *percent);
  }
  return inputs;
}

std::vector<FlowAnswer> answers_for(const FlowProblem& problem, const HostMatrix& inputs) {
  std::vector<FlowAnswer> answers(inputs.rows());
#pragma omp parallel for schedule(static, 1024)
  for (Index i = 0; i < inputs.rows(); ++i) {
    answers[i] = problem.answer(inputs_of_element(inputs, i), i);
  }
  return answers;
}

}  // namespace lockstep::perf
