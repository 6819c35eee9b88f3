#include <lockstep/sparse/detail/planner.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace lockstep::detail::sparse {

static Index mean_row(const MatrixSummary& matrix) {
  return ceil_div(matrix.entries, std::max<Index>(matrix.rows, 1));
}

bool is_even(const MatrixSummary& matrix) { return matrix.longest_row <= 4 * mean_row(matrix) + 8; }

SpmvMethod resolve(SpmvMethod method, const MatrixSummary& matrix, const Queue& queue) {
  using enum SpmvMethod;
  if (method != automatic) return method;
  if (queue.kind != Queue::Kind::host) {
    // The threads of a warp read rows up to this length from a few cache lines.
    return is_even(matrix) && mean_row(matrix) <= 12 ? thread_per_row : flattened;
  }
  // Flattening takes a core twice as long, so it pays only if one row would hold up all the others.
  if (matrix.longest_row * queue.threads > 2 * (matrix.entries + matrix.rows)) return flattened;
  return is_even(matrix) || queue.threads == 1 ? thread_per_row : team_per_row;
}

int lanes_for(Index terms) {
  constexpr Index terms_per_lane = 3;
  const Index wanted = std::clamp<Index>(terms / terms_per_lane, 1, 32);
  return static_cast<int>(std::bit_floor(static_cast<std::uint64_t>(wanted)));
}

}  // namespace lockstep::detail::sparse
