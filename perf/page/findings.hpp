#pragma once

// What a machine's results say, before it is put in words or pictures. All of it points into the
// record.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/result.hpp"

namespace lockstep::perf {

inline const std::vector<std::string> device_kinds{"cpu", "gpu"};

/// Such as "the GPU".
std::string the(const std::string& device);

/// A workload on one input.
struct Topic {
  using BySize = std::map<Index, const Comparison*>;

  std::string workload;
  std::string input;
  BySize cpu = {};
  BySize gpu = {};
  bool is_headline = false;  ///< whether this input stands for the workload

  [[nodiscard]] const BySize& on(const std::string& device) const {
    return device == "gpu" ? gpu : cpu;
  }

  /// Null if it did not run there.
  [[nodiscard]] const Comparison* largest(const std::string& device) const;

  /// The workload, and also the input unless it is the headline.
  [[nodiscard]] std::string name() const;
};

/// In the order of the record. A workload's headline is its last input, if possible of both
/// devices.
std::vector<Topic> topics_of(const Record& record);

/// How many times as fast one thing is as another.
struct Gain {
  double ratio;
  bool is_tie;

  Gain(const Seconds& own, const Seconds& other);
  [[nodiscard]] bool wins() const { return !is_tie && ratio > 1; }
  [[nodiscard]] bool loses() const { return !is_tie && ratio < 1; }
};

/// The time of a comparison's winner. With transfers, only a GPU has one, if they were measured.
std::optional<Seconds> best_time(const Comparison* comparison, bool with_transfers = false);

/// Of the GPU's best variant over the CPU's. Where their sizes differ, it compares their rates.
std::optional<Gain> gpu_gain(const Comparison* cpu, const Comparison* gpu, bool with_transfers);

using GainsBySize = std::map<Index, Gain>;

/// At the sizes that both devices ran.
GainsBySize gpu_gains(const Topic& topic, bool with_transfers);

/// Over the standard product, `tiled`.
GainsBySize strassen_gains(const Topic::BySize& comparisons);

/// The least size from which on it always wins.
std::optional<Index> crossover(const GainsBySize& gains);

}  // namespace lockstep::perf
