#include "workloads/race.hpp"

#include <cstddef>

#include "gpu/runtime.hpp"

namespace lockstep::perf {

std::vector<Result> race(const Trial& trial, HostMatrix& output, void* mirror,
                         const std::function<Means(const std::string& variant)>& run,
                         const std::function<Verdict(const Means&)>& check, double pace,
                         std::byte start) {
  const bool on_gpu = trial.device.info().is_gpu;
  const auto pinned = on_gpu ? detail::gpu::pin(output.bytes()) : nullptr;
  const auto reset = [&] {
    if (!on_gpu) return output.fill(start);
    detail::gpu::fill(trial.device.queue(), mirror, output.bytes().size(), start);
    trial.device.wait();
  };

  std::vector<Result> results(trial.variants.size());
  std::vector<Sampler> samplers(trial.variants.size());
  for (int turn = 1; turn <= Sampler::turns; ++turn) {
    for (std::size_t v = 0; v < results.size(); ++v) {
      if (samplers[v].has_enough()) continue;
      const std::string& variant = trial.variants[v];
      trial.progress.step(variant + ", turn " + std::to_string(turn) + " of " +
                          std::to_string(Sampler::turns));
      Means means;
      reset();
      samplers[v].take_turn([&] { means = run(variant); }, pace);
      trial.device.download(output, mirror);

      Verdict verdict = check(means);
      verdict.add(results[v].verdict.error, results[v].verdict.ok);
      results[v] = {variant,
                    std::string(means.engine),
                    means.strassen_depth,
                    samplers[v].seconds(),
                    verdict,
                    means.moduli};
    }
  }
  return results;
}

}  // namespace lockstep::perf
