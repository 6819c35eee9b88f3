#include "report/turns.hpp"

#include <cstddef>

#include "support/text.hpp"

namespace lockstep::perf {

std::vector<Result> take_turns(const std::vector<std::string>& variants, const TimingHooks& hooks,
                               const std::function<void(const std::string&)>& announce) {
  std::vector<Result> results(variants.size());
  std::vector<Sampler> samplers(variants.size());
  for (int turn = 1; turn <= Sampler::turns; ++turn) {
    for (std::size_t v = 0; v < results.size(); ++v) {
      if (samplers[v].has_enough()) continue;
      const std::string& variant = variants[v];
      if (announce) {
        announce(formatted("{}, turn {} of {}", variant, turn, Sampler::turns));
      }
      ExecutionInfo execution;
      if (hooks.before_turn) hooks.before_turn(variant);
      samplers[v].take_turn([&] { execution = hooks.run(variant); }, hooks.pace, hooks.before_run,
                            hooks.agree);

      Verdict verdict = hooks.check(execution);
      verdict.add(results[v].verdict.error, results[v].verdict.ok);
      results[v] = {variant,
                    std::string(execution.engine),
                    execution.strassen_depth,
                    samplers[v].seconds(),
                    verdict,
                    execution.moduli};
    }
  }
  return results;
}

}  // namespace lockstep::perf
