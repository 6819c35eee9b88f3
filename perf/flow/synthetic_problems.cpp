#include "flow/synthetic.hpp"

namespace lockstep::perf {
namespace {

template <class Plain>
FlowProblem eight_arms(const char* name, FlowRun (*prepare)(const FlowMemory&),
                       const std::vector<std::string>& more_variants) {
  FlowProblem problem = problem_like<Plain>(name);
  problem.random = [](Random& r) {
    return FlowInputs{std::floor(r.between(0, 8)), r.between(0.1, 2)};
  };
  // Zones of about 50 cells.
  problem.physical = [](Index cell) {
    const auto x = static_cast<double>(cell);
    return FlowInputs{std::floor(std::fmod(x / 50 + 1 + std::sin(x / 130), 8)),
                      1 + 0.8 * std::sin(x / 40)};
  };
  problem.answer = [](const FlowInputs& in, Index) {
    FlowAnswer answer = widely_computed(Plain{}, in);
    answer.path = in[0];
    return answer;
  };
  problem.prepare = prepare;
  problem.more_variants = more_variants;
  problem.cpu_size = 30'000;
  return problem;
}

}  // namespace

std::vector<FlowProblem> synthetic_problems() {
  return {eight_arms<PlainLikeArms>("like-arms", prepare_like_arms,
                                    {"flattened-scalar", "flattened-arithmetic", "by-hand"}),
          eight_arms<PlainUnlikeArms>("unlike-arms", prepare_unlike_arms,
                                      {"flattened-scalar", "regrouped-globally"})};
}

}  // namespace lockstep::perf
