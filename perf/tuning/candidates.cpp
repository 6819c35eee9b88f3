#include "tuning/candidates.hpp"

#include <algorithm>
#include <string_view>

#include "support/timing.hpp"

namespace lockstep::perf {

double measured_seconds(const Device& device, const Candidate& candidate) {
  // Short runs go in bursts, which hide the clock's and the wait's own time.
  constexpr double burst_seconds = 2e-4;
  const auto burst = [&](int runs) {
    return seconds_of([&] {
             for (int run = 0; run < runs; ++run) candidate.start();
             device.wait();
           }) /
           runs;
  };
  burst(1);
  const double once = burst(1);
  const int runs = static_cast<int>(std::clamp(burst_seconds / once, 1.0, 32.0));
  return summarise({runs == 1 ? once : burst(runs), burst(runs), burst(runs)}).median;
}

Candidate fastest_when_timed(const Device& device, const DeviceProduct& product,
                             Workspace& workspace) {
  constexpr double hopeless = 3;  // times the least prediction
  std::vector<Candidate> all = inspect::standard_candidates(device.processor(), product, workspace);
  const std::string_view engine = all.front().engine;
  const double least = inspect::chosen_candidate(device.processor(), product, {}).seconds;
  std::erase_if(all, [&](const Candidate& candidate) {
    return candidate.engine != engine || candidate.seconds > hopeless * least;
  });
  for (Candidate& candidate : all) candidate.seconds = measured_seconds(device, candidate);
  return std::ranges::min(all, {}, [](const Candidate& each) { return each.seconds; });
}

}  // namespace lockstep::perf
