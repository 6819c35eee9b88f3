#pragma once

#include <functional>
#include <vector>

namespace lockstep::perf {

struct Seconds {
  double median = 0;
  double min = 0;
  double max = 0;
  int samples = 0;
  double noise = 0;  ///< half the distance between the quartiles, as a share of the median
};

Seconds summarise(std::vector<double> samples);

double seconds_of(const std::function<void()>& run);

/// Samples one variant in several turns. Rivals take their turns in between, so that a drift in
/// the machine's speed reaches them all alike.
class Sampler {
 public:
  static constexpr int turns = 5;

  /// Warms up, then takes samples. `run` must wait for its work. `pace` scales both times.
  /// `prepare` comes before each run, and is not timed. Ranks that sample together `agree` on each
  /// time, so that they take as many.
  void take_turn(const std::function<void()>& run, double pace,
                 const std::function<void()>& prepare = {},
                 double (*agree)(double seconds) = nullptr);

  /// A variant that takes many seconds makes do with three samples.
  [[nodiscard]] bool has_enough() const;

  [[nodiscard]] Seconds seconds() const { return summarise(samples_); }

 private:
  std::vector<double> samples_;
};

}  // namespace lockstep::perf
