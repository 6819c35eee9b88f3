#pragma once

// The batches that the tool times, and the check of their results.

#include <string>
#include <vector>

#include "inspect/routines.hpp"
#include "report/result.hpp"

namespace lockstep::perf {

struct BatchLayout {
  const char* name;
  bool left;         ///< LayoutLeft, or else LayoutRight
  bool shares_a;     ///< A has rank 2
  bool odd = false;  ///< the number of matrices is, so LayoutLeft's runs are not aligned
};

/// C(i) = A(i) B(i), for n x n matrices of double. One array holds B, and then A.
struct BatchProblem {
  BatchLayout layout;
  Index n;
  Index count;

  /// With about `entries` in C.
  static BatchProblem of(BatchLayout layout, Index n, Index entries);

  [[nodiscard]] Index c_entries() const { return count * n * n; }
  [[nodiscard]] Index input_entries() const {
    return c_entries() + (layout.shares_a ? n * n : c_entries());
  }

  /// A copy of so many entries moves as many bytes as the products.
  [[nodiscard]] Index copy_entries() const { return (input_entries() + c_entries()) / 2; }

  [[nodiscard]] inspect::BatchProduct on(const double* inputs, double* c) const;
};

/// Compares each C x with A (B x), for a random x. That involves every entry.
class BatchCheck {
 public:
  /// The batch is in the host's memory.
  explicit BatchCheck(const inspect::BatchProduct& batch);

  /// Judges what C holds now.
  [[nodiscard]] Verdict operator()() const;

 private:
  struct Row {
    double expected;
    double scale;  ///< |A||B||x|
  };

  inspect::BatchProduct batch_;
  std::vector<double> x_;
  std::vector<Row> rows_;
};

}  // namespace lockstep::perf
