#include <lockstep/core/detail/overlap.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>

namespace lockstep::detail {
namespace {

/// The values step * x, for whole x from low to high.
struct Axis {
  Index step;
  Index low;
  Index high;
};

Index floor_div(Index a, Index b) { return a / b - (a % b < 0 ? 1 : 0); }

/// Whether one value of each axis can add up to `distance`. Steps are in decreasing order, which
/// for blocks of one matrix leaves at most two candidates on each axis.
bool can_reach(std::span<const Axis> axes, Index distance) {
  if (axes.empty()) return distance == 0;
  const Axis& axis = axes.front();
  const auto rest = axes.subspan(1);
  Index least = 0;
  Index most = 0;
  for (const Axis& other : rest) {
    least += other.step * other.low;
    most += other.step * other.high;
  }
  const Index first = std::max(axis.low, -floor_div(most - distance, axis.step));
  const Index last = std::min(axis.high, floor_div(distance - least, axis.step));
  for (Index x = first; x <= last; ++x) {
    if (can_reach(rest, distance - axis.step * x)) return true;
  }
  return false;
}

bool is_empty(const Footprint& array) { return array.rows * array.cols * array.layers == 0; }

Index span_bytes(const Footprint& a) {
  const Index last =
      (a.rows - 1) * a.row_stride + (a.cols - 1) * a.col_stride + (a.layers - 1) * a.layer_stride;
  return (last + 1) * a.element_bytes;
}

}  // namespace

bool overlap(const Footprint& a, const Footprint& b) {
  if (is_empty(a) || is_empty(b)) return false;
  const auto distance = static_cast<Index>(reinterpret_cast<std::uintptr_t>(b.data) -
                                           reinterpret_cast<std::uintptr_t>(a.data));
  if (distance >= span_bytes(a) || -distance >= span_bytes(b)) return false;

  // They overlap if (a byte's offset in a) - (a byte's offset in b) can equal the distance.
  std::array axes{Axis{a.row_stride * a.element_bytes, 0, a.rows - 1},
                  Axis{a.col_stride * a.element_bytes, 0, a.cols - 1},
                  Axis{a.layer_stride * a.element_bytes, 0, a.layers - 1},
                  Axis{b.row_stride * b.element_bytes, 1 - b.rows, 0},
                  Axis{b.col_stride * b.element_bytes, 1 - b.cols, 0},
                  Axis{b.layer_stride * b.element_bytes, 1 - b.layers, 0},
                  Axis{1, 1 - b.element_bytes, a.element_bytes - 1}};
  std::ranges::sort(axes, std::greater{}, &Axis::step);
  std::size_t count = 0;
  for (const Axis axis : axes) {
    if (axis.step == 0) break;
    if (count > 0 && axes[count - 1].step == axis.step) {
      axes[count - 1].low += axis.low;
      axes[count - 1].high += axis.high;
    } else {
      axes[count++] = axis;
    }
  }
  return can_reach(std::span(axes).first(count), distance);
}

bool overlaps_itself(const Footprint& array) {
  if (is_empty(array)) return false;
  if (array.layers > 1) {
    Footprint first = array;
    first.layers = 1;
    Footprint rest = array;
    rest.data =
        static_cast<const std::byte*>(array.data) + array.layer_stride * array.element_bytes;
    --rest.layers;
    if (overlap(first, rest)) return true;
  }
  if (array.row_stride == 0 || array.col_stride == 0) {
    return (array.row_stride == 0 && array.rows > 1) || (array.col_stride == 0 && array.cols > 1);
  }
  // The nearest pair of indices that meet is (col_stride / g) rows and (row_stride / g) columns
  // apart.
  const Index g = std::gcd(array.row_stride, array.col_stride);
  return array.col_stride / g < array.rows && array.row_stride / g < array.cols;
}

}  // namespace lockstep::detail
