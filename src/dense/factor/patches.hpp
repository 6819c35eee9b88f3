#pragma once

#include <algorithm>
#include <cmath>

#include <lockstep/dense/detail/contract/tasks.hpp>

namespace lockstep::detail::lu {

/// A matrix cut into tasks. Most are large, so that they pack little, and the last are quartered,
/// so that the threads finish together.
class Patches {
 public:
  Patches(Index rows, Index cols, int threads)
      : rows_(rows), cols_(cols), height_(rows), width_(cols) {
    if (threads == 1) return;
    const auto area = static_cast<double>(rows * cols) / (tasks_per_thread * threads);
    const Index side = std::max(static_cast<Index>(std::sqrt(area)), least_side);
    width_ = round_up(ceil_div(cols, ceil_div(cols, side)), 2 * granule);
    height_ = round_up(ceil_div(rows, ceil_div(rows, side * side / width_)), 2 * granule);
    quartered_ = lesser(patches(), threads / 2);
  }

  [[nodiscard]] Index count() const { return patches() + 3 * quartered_; }

  /// It may be empty.
  Patch operator[](Index task) const {
    const Index whole = patches() - quartered_;
    if (task < whole) return clipped(task, {0, 0, height_, width_});
    const Index quarter = (task - whole) % 4;
    return clipped(whole + (task - whole) / 4,
                   {quarter % 2 * height_ / 2, quarter / 2 * width_ / 2, height_ / 2, width_ / 2});
  }

 private:
  static constexpr double tasks_per_thread = 1.5;
  static constexpr Index least_side = 144;
  static constexpr Index granule = 24;  // whole register tiles of doubles

  [[nodiscard]] Index down() const { return ceil_div(rows_, height_); }
  [[nodiscard]] Index patches() const { return down() * ceil_div(cols_, width_); }

  [[nodiscard]] Patch clipped(Index patch, const Patch& part) const {
    const Index row = patch % down() * height_ + part.row;
    const Index col = patch / down() * width_ + part.col;
    if (row >= rows_ || col >= cols_) return {};
    return {row, col, lesser(part.rows, rows_ - row), lesser(part.cols, cols_ - col)};
  }

  Index rows_;
  Index cols_;
  Index height_;
  Index width_;
  Index quartered_ = 0;
};

}  // namespace lockstep::detail::lu
