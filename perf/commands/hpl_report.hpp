#pragma once

// Results in HPL's format, so that its readers' scripts work.

#include <optional>

#include <lockstep/dense/lu_results.hpp>

#include "devices/device.hpp"
#include "files/hpl_dat.hpp"
#include "inspect/routines.hpp"
#include "solvers/residual.hpp"

namespace lockstep::perf {

/// Of a first solution, which loads kernels and starts threads.
inline constexpr Index hpl_warm_up_size = 1024;

inline Index usual_hpl_size(bool has_gpu) { return has_gpu ? 16384 : 4096; }

struct HplRun {
  Index n;
  Index block = 0;  ///< 0 for the engine's own
  HplGrid grid = {1, 1};
  bool is_column_major = false;
  double seconds;
  Residual residual;
  Refinement refinement = {};
};

class HplReport {
 public:
  /// Prints the heading. `threshold` is the file's.
  HplReport(const Device& device, bool is_mixed, double threshold);

  void add(const HplRun& run);
  void skip() { ++skipped_; }

  /// Prints the summary, and returns the exit status.
  [[nodiscard]] int conclude() const;

 private:
  inspect::LuWidths widths_;
  bool is_mixed_;
  double threshold_;
  int passed_ = 0;
  int failed_ = 0;
  int skipped_ = 0;
};

}  // namespace lockstep::perf
