#include "workloads/race.hpp"

#include <cstddef>

#include "gpu/runtime.hpp"

namespace lockstep::perf {

std::vector<Result> race(const Trial& trial, const Rules& rules) {
  std::vector<Result> results(trial.variants.size());
  std::vector<Sampler> samplers(trial.variants.size());
  for (int turn = 1; turn <= Sampler::turns; ++turn) {
    for (std::size_t v = 0; v < results.size(); ++v) {
      if (samplers[v].has_enough()) continue;
      const std::string& variant = trial.variants[v];
      trial.progress.step(variant + ", turn " + std::to_string(turn) + " of " +
                          std::to_string(Sampler::turns));
      Means means;
      if (rules.before_turn) rules.before_turn(variant);
      samplers[v].take_turn([&] { means = rules.run(variant); }, rules.pace, rules.before_run,
                            rules.agree);

      Verdict verdict = rules.check(means);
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

void spoil(const Device& device, HostMatrix& output, void* mirror, std::byte value) {
  if (device.queue().kind == detail::Queue::Kind::host) return output.fill(value);
  detail::gpu::fill(device.queue(), mirror, output.bytes().size(), value);
  device.wait();
}

std::vector<Result> race(const Trial& trial, HostMatrix& output, void* mirror,
                         const std::function<Means(const std::string& variant)>& run,
                         const std::function<Verdict(const Means&)>& check, double pace,
                         std::byte start) {
  const auto pinned = trial.device.info().is_gpu ? detail::gpu::pin(output.bytes()) : nullptr;
  const auto reset = [&](const std::string& /*variant*/) {
    spoil(trial.device, output, mirror, start);
  };
  const auto fetch_and_check = [&](const Means& means) {
    trial.device.download(output, mirror);
    return check(means);
  };
  return race(trial, {.before_turn = reset, .run = run, .check = fetch_and_check, .pace = pace});
}

}  // namespace lockstep::perf
