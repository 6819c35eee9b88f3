#pragma once

// How a distributed product is cut into steps. The routine and its model share this.

#include <algorithm>

#include "dense/distribution/axis.hpp"

namespace lockstep::detail {

/// The width that a rank would like its panels to have. `longest` is the larger side of the largest
/// part of C, and `parts` that of the grid.
inline Index panel_width(Index k, Index longest, int parts, bool on_gpu, bool by_strassen) {
  constexpr Index least = 256;                    // at which a product is no longer bound by memory
  constexpr Index most_entries = Index{1} << 28;  // keeps a message within MPI's count
  const Index at_full_speed = on_gpu ? 4096 : 1024;
  // Two sets of panels take about as much memory as the rank's A and B. Strassen gains by width.
  const Index wanted =
      by_strassen ? ceil_div(k, parts) : lesser(ceil_div(k, 2 * Index{parts}), at_full_speed);
  return std::max<Index>(
      lesser(std::max(wanted, least), most_entries / std::max<Index>(longest, 1)), 1);
}

/// Each step takes a slice from every part of the inner axis, so that all ranks send at once.
class Panels {
 public:
  Panels(const Axis& inner, Index width)
      : inner_(inner), slice_(ceil_div(inner.largest_count(), ceil_div(inner.extent, width))) {}

  [[nodiscard]] const Axis& inner() const { return inner_; }
  [[nodiscard]] Index steps() const { return ceil_div(inner_.largest_count(), slice_); }

  // Of a part's local indices.
  [[nodiscard]] Index first(Index step) const { return step * slice_; }
  [[nodiscard]] Index count(Index step, int part) const {
    return std::clamp<Index>(inner_.count(part) - first(step), 0, slice_);
  }

  /// No step is wider than the first.
  [[nodiscard]] Index width(Index step) const {
    Index sum = 0;
    for (int part = 0; part < inner_.parts; ++part) sum += count(step, part);
    return sum;
  }

 private:
  Axis inner_;
  Index slice_;
};

}  // namespace lockstep::detail
