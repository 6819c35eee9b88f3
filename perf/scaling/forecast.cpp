#include "scaling/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lockstep::perf {

namespace scaling = inspect::scaling;

scaling::Ranks ranks_for(int gpus) {
  auto rows = static_cast<int>(std::sqrt(gpus));
  while (gpus % rows != 0) --rows;
  return {rows, gpus / rows, 256};
}

std::optional<Forecast> forecast(const scaling::Cluster& cluster, scaling::Task task,
                                 Arrangement arrangement, int gpus) {
  constexpr double never = std::numeric_limits<double>::infinity();
  const auto seconds_at = [&](int depth) {
    task.depth = depth;
    if (arrangement == Arrangement::ranks) {
      const bool fits = scaling::bytes_held(cluster, task, ranks_for(gpus)) <= cluster.memory;
      return fits ? scaling::seconds_over_ranks(cluster, task, ranks_for(gpus)) : never;
    }
    constexpr double largest_host = 5e11;  // bytes
    const auto [m, n, k] = task.shape;
    const bool fits =
        static_cast<double>((m * k + k * n + m * n) * task.entry_bytes) <= largest_host;
    return fits ? scaling::seconds_in_one_process(cluster, task, gpus) : never;
  };
  Forecast best{seconds_at(0), never, 0};
  for (int depth = 1; depth <= 4; ++depth) {
    const double seconds = seconds_at(depth);
    if (seconds >= best.strassen) break;
    best = {best.standard, seconds, depth};
  }
  return best.depth > 0 ? std::optional(best) : std::nullopt;
}

std::optional<Index> crossover(const scaling::Cluster& cluster, scaling::Task task,
                               Arrangement arrangement, int gpus) {
  for (int quarter_octave = 32; quarter_octave <= 96; ++quarter_octave) {
    const Index n = round_up(std::llround(std::exp2(quarter_octave / 4.0)), 64);
    task.shape = {n, n, n};
    const std::optional<Forecast> each = forecast(cluster, task, arrangement, gpus);
    if (!each) break;
    if (each->gain() >= 1.01) return n;
  }
  return std::nullopt;
}

}  // namespace lockstep::perf
