#pragma once

#include <algorithm>
#include <cmath>

#include <lockstep/dense/detail/tasks.hpp>

namespace lockstep::detail::lu {

/// A matrix cut into tasks. Threads get more than one each, so that they finish together.
class Patches {
 public:
  Patches(Index rows, Index cols, int threads)
      : rows_(rows), cols_(cols), height_(rows), width_(cols) {
    if (threads == 1) return;
    const auto area = static_cast<double>(rows * cols) / (tasks_per_thread * threads);
    const Index side = std::max(static_cast<Index>(std::sqrt(area)), least_side);
    width_ = round_up(ceil_div(cols, ceil_div(cols, side)), granule);
    height_ = round_up(ceil_div(rows, ceil_div(rows, side * side / width_)), granule);
  }

  [[nodiscard]] Index count() const { return down() * ceil_div(cols_, width_); }

  Patch operator[](Index task) const {
    const Index row = task % down() * height_;
    const Index col = task / down() * width_;
    return {row, col, lesser(height_, rows_ - row), lesser(width_, cols_ - col)};
  }

 private:
  static constexpr double tasks_per_thread = 2;  // smaller ones would pack more
  static constexpr Index least_side = 144;
  static constexpr Index granule = 48;  // whole register tiles of every instruction set

  [[nodiscard]] Index down() const { return ceil_div(rows_, height_); }

  Index rows_;
  Index cols_;
  Index height_;
  Index width_;
};

}  // namespace lockstep::detail::lu
