#pragma once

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
};

/// The variants of one workload, on one input and one device.
struct Contest {
  std::string workload;
  std::string input;
  std::string device;
  Index size;
  double work;           ///< of one run, in `unit`
  std::string unit;      ///< "flop" or "el"
  std::string baseline;  ///< the variant that ratios refer to
  std::vector<Result> results = {};

  /// The fastest variant that was right. Null if none was.
  [[nodiscard]] const Result* winner() const;

  /// How many times as fast as the baseline, if that ran and was right.
  [[nodiscard]] std::optional<double> speedup(const Result& result) const;
};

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

}  // namespace lockstep::perf
