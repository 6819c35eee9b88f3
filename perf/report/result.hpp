#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "devices/device.hpp"
#include "support/host_matrix.hpp"
#include "support/timing.hpp"

namespace lockstep::perf {

/// How a result compares with its reference.
struct Verdict {
  double error = 0;  ///< NaN if the result has a NaN
  bool ok = true;

  /// Takes in one more comparison.
  void add(double new_error, bool within_tolerance) {
    if (new_error > error || std::isnan(new_error)) error = new_error;
    ok = ok && within_tolerance;
  }
};

struct Result {
  std::string variant;
  std::string engine;
  int strassen_depth = 0;
  Seconds seconds = {};
  Verdict verdict = {};
  int moduli = 0;
  double predicted_seconds = 0;  ///< by a model, where there is one

  /// `copy` only shows what the memory allows.
  [[nodiscard]] bool competes() const { return verdict.ok && variant != "copy"; }
};

/// It is capped, so that a disturbed run cannot excuse any difference.
double joint_noise(const Seconds& a, const Seconds& b);

/// Whether two times differ by no more than their noise.
bool is_tie(const Seconds& a, const Seconds& b);

/// What one run needs, whatever the variant. 0 is for what is not counted.
struct Cost {
  double flops = 0;
  double input_bytes = 0;
  double output_bytes = 0;
};

/// The variants of one workload, on one input and one device.
struct Comparison {
  std::string workload;
  std::string input;
  std::string device;
  Index size;
  double work;           ///< of one run, in `unit`
  std::string unit;      ///< such as "flop" or "el"
  std::string baseline;  ///< the variant that ratios refer to
  std::vector<Result> results = {};
  Cost cost = {};
  double transfer_seconds = 0;  ///< of the inputs to a GPU and the outputs back, where measured
  std::string picture = {};     ///< a PNG file in base 64, if the workload draws one
  double live_lanes =
      0;  ///< the share of 32 neighbours' lanes that an uneven loop keeps busy, or 0

  /// Null if that variant did not run, or was wrong.
  [[nodiscard]] const Result* find(const std::string& variant) const;

  /// The fastest variant that was right, and then those that tie with it.
  [[nodiscard]] std::vector<const Result*> leaders() const;

  /// The first of those, or null.
  [[nodiscard]] const Result* winner() const;

  /// How many times as fast as the baseline, if that ran and was right.
  [[nodiscard]] std::optional<double> speedup(const Result& result) const;
};

/// The N of an input that is named "strays-N%".
std::optional<int> percent_of_strays(const std::string& input);

/// The machine and the build, as a report states them.
struct MachineFacts {
  std::string lockstep;
  std::string kokkos;
  int cpu_threads;
  std::string why_no_gpu;

  struct Processor {
    DeviceInfo info;
    std::string vendor;  ///< empty if no vendor library was found
  };
  std::vector<Processor> processors;
};

/// All that was measured on one machine: the content of a JSON file.
struct Record {
  std::string name;
  MachineFacts machine;
  std::vector<Comparison> comparisons;
  bool is_partial = false;  ///< the run ended before its last comparison

  [[nodiscard]] bool has(const std::string& device) const {
    return std::ranges::count(comparisons, device, &Comparison::device) > 0;
  }
};

}  // namespace lockstep::perf
