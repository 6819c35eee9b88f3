#include "support/timing.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace lockstep::perf {
namespace {

constexpr double warm_up_seconds = 0.02;
constexpr double turn_seconds = 0.03;
constexpr double long_run_seconds = 0.1;  // caches and clocks matter little to a run of this length
constexpr double slow_run_seconds = 3;
constexpr int most_runs_per_turn = 100;

}  // namespace

Seconds summarise(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t count = samples.size();
  const double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
  const double spread = samples[count - 1 - count / 4] - samples[count / 4];
  return {median, samples.front(), samples.back(), static_cast<int>(count),
          median > 0 ? spread / 2 / median : 0};
}

double seconds_of(const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void Sampler::take_turn(const std::function<void()>& run, double pace,
                        const std::function<void()>& prepare, double (*agree)(double)) {
  const auto sample = [&] {
    if (prepare) prepare();
    const double seconds = seconds_of(run);
    return agree != nullptr ? agree(seconds) : seconds;
  };
  if (samples_.empty() || samples_.back() < long_run_seconds) {
    double spent = 0;
    for (int i = 0; i < most_runs_per_turn && spent < pace * warm_up_seconds; ++i) {
      spent += sample();
    }
  }
  double spent = 0;
  for (int i = 0; i < most_runs_per_turn && spent < pace * turn_seconds; ++i) {
    spent += samples_.emplace_back(sample());
  }
}

bool Sampler::has_enough() const {
  return samples_.size() >= 3 && seconds().min > slow_run_seconds;
}

}  // namespace lockstep::perf
