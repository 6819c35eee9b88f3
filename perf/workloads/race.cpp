#include "workloads/race.hpp"

#include <algorithm>
#include <cstddef>

#include <lockstep/flow/chosen_strategy.hpp>

#include "support/host.hpp"
#include "workloads/vendors.hpp"

namespace lockstep::perf {

std::vector<Result> race(const Trial& trial, const Rules& rules) {
  const bool on_cpu = !trial.device.info().is_gpu;
  // A CPU library's threads may spin for a tenth of a second after a call, on the next one's cores.
  bool may_spin = false;
  Rules fair = rules;
  fair.before_turn = [&](const std::string& variant) {
    if (may_spin) wait_for_idle_threads();
    may_spin = on_cpu && library_for(trial, variant) != nullptr;
    if (rules.before_turn) rules.before_turn(variant);
  };
  std::vector<Result> results =
      take_turns(trial.variants, fair, [&](const std::string& turn) { trial.progress.step(turn); });
  if (may_spin) wait_for_idle_threads();
  return results;
}

void spoil(const Device& device, HostMatrix& output, void* mirror, std::byte value) {
  if (!device.processor().is_gpu()) return output.fill(value);
  device.processor().fill(mirror, output.bytes().size(), value);
  device.wait();
}

std::vector<Result> race(const Trial& trial, HostMatrix& output, void* mirror,
                         const std::function<Means(const std::string& variant)>& run,
                         const std::function<Verdict(const Means&)>& check, double pace,
                         std::byte start) {
  const auto pinned = trial.device.info().is_gpu ? inspect::pin(output.bytes()) : nullptr;
  const auto reset = [&](const std::string& /*variant*/) {
    spoil(trial.device, output, mirror, start);
  };
  const auto fetch_and_check = [&](const Means& means) {
    trial.device.download(output, mirror);
    return check(means);
  };
  return race(trial, {.before_turn = reset, .run = run, .check = fetch_and_check, .pace = pace});
}

void let_auto_choose(const Trial& trial, const std::string& label,
                     const std::function<void(const std::string& variant)>& run) {
  if (std::ranges::count(trial.variants, "auto") == 0) return;
  while (chosen_strategy(label).empty()) run("auto");
}

Contest naming_choice(const std::string& label, Contest contest) {
  for (Result& result : contest.results) {
    if (result.variant == "auto") result.engine.append(", ").append(chosen_strategy(label));
  }
  return contest;
}

}  // namespace lockstep::perf
