#include "dense/offload/division.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lockstep::detail::offload {
namespace {

/// Cuts across the longer side, between the two halves of the speeds.
void bisect(const Patch& whole, std::span<const double> speeds, std::span<Patch> patches) {
  if (speeds.size() == 1) {
    patches.front() = whole;
    return;
  }
  const std::size_t half = speeds.size() / 2;
  const double fraction = std::reduce(speeds.begin(), speeds.begin() + std::ssize(speeds) / 2) /
                          std::reduce(speeds.begin(), speeds.end());
  const bool is_wide = whole.cols >= whole.rows;
  const auto [row, col, rows, cols] = is_wide ? whole : whole.transposed();
  const Index granule = cols >= 8192 ? 128 : cols >= 1024 ? 16 : 1;
  const double wanted = fraction * static_cast<double>(cols);
  const Index taken = lesser(std::llround(wanted / static_cast<double>(granule)) * granule, cols);
  const auto turned_back = [&](const Patch& part) { return is_wide ? part : part.transposed(); };
  bisect(turned_back({row, col, rows, taken}), speeds.first(half), patches.first(half));
  bisect(turned_back({row, col + taken, rows, cols - taken}), speeds.subspan(half),
         patches.subspan(half));
}

}  // namespace

std::vector<Patch> divide(Index rows, Index cols, std::span<const double> speeds) {
  std::vector<Patch> patches(speeds.size());
  bisect({0, 0, rows, cols}, speeds, patches);
  return patches;
}

Patch largest_part(Index rows, Index cols, std::size_t count) {
  return std::ranges::max(divide(rows, cols, std::vector<double>(count, 1)), {},
                          [](const Patch& each) { return each.rows * each.cols; });
}

}  // namespace lockstep::detail::offload
