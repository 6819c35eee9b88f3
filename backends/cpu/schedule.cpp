#include "schedule.hpp"

#include <unistd.h>

#include <algorithm>

namespace lockstep::cpu {
namespace {

/// Of all threads' packed B together. It is meant to stay in the last cache.
constexpr Index panel_bytes = Index{13} << 20;
constexpr Index max_panel_cols = 4200;

/// The size, a multiple of `unit`, that cuts `extent` into at most `pieces` nearly equal parts.
Index piece_size(Index extent, Index pieces, Index unit) {
  return round_up(ceil_div(extent, pieces), unit);
}

/// The size of the fewest nearly equal parts that keep to `limit`, or else to one `unit`.
Index limited_size(Index extent, Index limit, Index unit) {
  if (extent <= limit) return extent;
  return piece_size(extent, ceil_div(extent, std::max(limit / unit * unit, unit)), unit);
}

Index whole_lines(Index bytes) { return round_up(bytes, line_bytes); }

/// Rows of a block that takes up half of the L2 cache.
Index rows_in_cache(const Geometry& geometry, Index cols) {
  const Index rows = l2_bytes() / 2 / (cols * geometry.entry_bytes);
  return std::max(rows / geometry.tile_rows, Index{1}) * geometry.tile_rows;
}

/// Threads that share a block each pack it, so each gets its own unless that makes blocks too low
/// to repay fetching B.
Index shared_block_rows(const Geometry& geometry, Index m, Index limit, Index threads) {
  const Index min_rows = 4 * geometry.tile_rows;
  const Index needed = ceil_div(m, limit);
  Index blocks = round_up(needed, threads);
  while (blocks % 2 == 0 && blocks / 2 >= needed && blocks * min_rows > m) blocks /= 2;
  const Index unit = m >= 8 * geometry.tile_rows * blocks ? geometry.tile_rows : geometry.width;
  return piece_size(m, blocks, unit);
}

Index block_rows_for(const Geometry& geometry, const Schedule& schedule, Shape shape) {
  const Index rows = schedule.grid.rows;
  const Index depth = schedule.summation.depth;
  if (rows <= 4 * geometry.tile_rows && schedule.nest != Nest::shared) return rows;
  if (schedule.summation.style != Summation::Style::tiles) {
    // Here it is C that is visited again.
    const Index cols = 4 * shape.n + (schedule.nest == Nest::pack_a ? depth : 0);
    return limited_size(rows, rows_in_cache(geometry, cols), geometry.tile_rows);
  }
  const Index limit = rows_in_cache(geometry, std::max<Index>(depth, 16));
  if (schedule.nest == Nest::shared) {
    return shared_block_rows(geometry, rows, limit, schedule.workers);
  }
  return limited_size(rows, limit, geometry.tile_rows);
}

}  // namespace

Index l2_bytes() {
  constexpr Index assumed = Index{512} * 1024;
#if defined(_SC_LEVEL2_CACHE_SIZE)
  static const Index reported = sysconf(_SC_LEVEL2_CACHE_SIZE);
  if (reported > 0) return std::clamp(reported, assumed / 2, 4 * assumed);
#endif
  return assumed;
}

std::size_t Schedule::scratch_bytes() const {
  if (nest == Nest::shared) return b_bytes + workers * (line_bytes + a_bytes);
  return summation.splits * partial_bytes + (fits_stack() ? 0 : workers * (a_bytes + b_bytes));
}

Grid grid_for(const Geometry& geometry, Shape shape, Index splits, Index threads) {
  Grid best{shape.m, shape.n};
  if (threads == 1) return best;
  // Cores differ in speed, so a long, thin C is cut into spare tasks, which there cost nothing.
  const auto [width, length] = std::minmax(shape.m, shape.n);
  const bool thin = length / threads >= std::max(64 * width, 65536 / geometry.entry_bytes);
  const Index parts = (thin ? 8 : 1) * threads / splits;
  const Index row_unit = line_bytes / geometry.entry_bytes;
  // Fetching a row of A or a column of B costs about as much as this many entries of C.
  const Index fetch = 4 * geometry.width;
  const auto cost = [&](const Grid& grid) { return (grid.rows + fetch) * (grid.cols + fetch); };
  const auto consider = [&](Index down, Index across) {
    const Grid grid{std::min(shape.m, piece_size(shape.m, down, row_unit)),
                    ceil_div(shape.n, across)};
    if (cost(grid) < cost(best)) best = grid;
  };
  for (Index few = 1; few * few <= parts; ++few) {
    consider(few, parts / few);
    consider(parts / few, few);
  }
  return {best.rows, best.cols, ceil_div(shape.m, best.rows), ceil_div(shape.n, best.cols)};
}

Schedule schedule_for(const Geometry& geometry, const ProductSummary& product,
                      const Summation& summation, const Grid& grid, Nest nest, Index threads) {
  const auto [m, n, k] = product.shape;
  const Index bytes = geometry.entry_bytes;
  const bool shared = nest == Nest::shared;
  Schedule schedule{};
  schedule.nest = nest;
  schedule.summation = summation;
  schedule.grid = shared ? Grid{m, n} : grid;
  schedule.workers = shared ? threads : std::min(threads, schedule.tasks());
  schedule.block_rows = block_rows_for(geometry, schedule, product.shape);
  schedule.panel_cols = schedule.grid.cols;
  schedule.packs_a = nest == Nest::pack_a || nest == Nest::pack_both || shared;
  schedule.packs_b = nest == Nest::pack_both || shared ||
                     (nest == Nest::dot && (product.b.count > 1 || product.b.strides.row != 1));
  schedule.distant_c =
      schedule.grid.rows * schedule.grid.cols * product.c.count * bytes > l2_bytes() / 4;

  const Index packed_rows =
      schedule.packs_a ? round_up(schedule.block_rows, geometry.width) : geometry.width;
  const bool whole_vectors = (m & (geometry.width - 1)) == 0;
  if (schedule.packs_a || (nest != Nest::dot && !whole_vectors)) {
    schedule.a_bytes = whole_lines(packed_rows * summation.depth * bytes);
  }
  if (schedule.packs_b) {
    const Index column_bytes = column_pitch(summation.depth, bytes) * bytes;
    const Index limit =
        std::min(max_panel_cols, panel_bytes / column_bytes) / (shared ? 1 : schedule.workers);
    const Index unit = nest == Nest::dot ? 1 : geometry.tile_cols;
    if (nest != Nest::dot) schedule.panel_cols = limited_size(schedule.grid.cols, limit, unit);
    schedule.b_bytes = round_up(schedule.panel_cols, unit) * column_bytes;
  }
  if (summation.splits > 1) {
    schedule.partial_bytes = whole_lines(partial_pitch(geometry, m) * n * bytes);
  }
  return schedule;
}

std::size_t scratch_bound(const Geometry& geometry, Shape shape, Index threads) {
  const Index bytes = geometry.entry_bytes;
  const Index side = std::max(shape.m, shape.n);  // the product may run transposed
  const Index depth = std::min(shape.k, 3 * geometry.depth);
  const Index column_bytes = column_pitch(depth, bytes) * bytes;
  const Index a_bytes = std::min(round_up(side, geometry.tile_rows) * column_bytes,
                                 std::max(l2_bytes() / 2, 4 * geometry.tile_rows * column_bytes));
  const Index b_bytes = std::min(panel_bytes, threads * side * column_bytes);
  const Index slack = std::max(geometry.tile_cols * column_bytes, max_dot_bytes) + 16 * line_bytes;
  const Index partial_bytes = shape.k < 2048 ? 0 : max_partial_bytes + max_splits * line_bytes;
  return partial_bytes + b_bytes + threads * (a_bytes + slack);
}

}  // namespace lockstep::cpu
