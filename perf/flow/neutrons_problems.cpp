#include "flow/neutrons.hpp"

namespace lockstep::perf {

std::vector<FlowProblem> neutron_problems() {
  static constexpr PlainNeutron slab;
  FlowProblem problem = problem_like<PlainNeutron>("neutron");
  problem.random = [](Random& r) {
    return FlowInputs{r.between(0, slab.thickness), r.between(-1, 1), std::exp(r.between(-6, 2.5))};
  };
  // A beam of 14 MeV that enters one face.
  problem.physical = [](Index) { return FlowInputs{0, 1, 14}; };
  problem.answer = [](const FlowInputs& in, Index element) {
    FlowAnswer answer = widely_computed(slab, in, element);
    answer.scales = {slab.thickness, 1, answer.outputs[2] + 4, 1};
    // A high evaporation energy is the logarithm of a small difference.
    if (answer.outputs[3] == 3) answer.scales[2] += std::exp(answer.outputs[2] / slab.temperature);
    // The random numbers decide a particle's path, so sorting by energy is all that a code can do.
    answer.path = in[2];
    return answer;
  };
  problem.prepare = prepare_neutron;
  return {problem};
}

}  // namespace lockstep::perf
