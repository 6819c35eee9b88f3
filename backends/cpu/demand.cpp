#include "demand.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include <lockstep/dense/detail/contract/tile_order.hpp>

namespace lockstep::cpu {
namespace {

double real(Index count) { return static_cast<double>(count); }
double pieces(Index extent, Index size) {
  return extent <= size ? 1 : real(ceil_div(extent, size));
}

/// Waking a team, or waiting for it, takes longer the larger it is.
double meeting_of(int threads) { return real(std::bit_width(static_cast<unsigned>(threads - 1))); }

/// The share of `bytes` that the threads' own caches cannot keep from one call to the next.
double far_share(double bytes, Index workers) {
  return std::clamp(bytes / real(workers * l2_bytes()) - 0.5, 0.0, 1.0);
}

/// Reads that packing one entry is worth.
double packing_effort(const Geometry& geometry, const ProductSummary::Operand& operand,
                      bool transposes) {
  const bool gathers = operand.strides.row != 1 && operand.strides.col != 1;
  const double effort = gathers ? real(geometry.width) : transposes ? 1.5 : 1;
  return effort + operand.count - 1;
}

/// How much of a strip that is read in place has to be fetched again for each tile. Steps that are
/// far apart need more pages than the TLB holds, and crowd into few of the cache's sets.
double scatter(const Geometry& geometry, Index step, Index depth) {
  constexpr Index page = 4096;
  const Index bytes = std::min(std::abs(step) * geometry.entry_bytes, page);
  const double pages = real(bytes * depth) / page;
  const double crowding = real(bytes & -bytes) / page;
  return std::min(pages / 256, 1.0) + 0.5 * crowding * (depth > 8 ? 1 : 0);
}

double wanted_share(const Geometry& geometry, const ProductSummary& product) {
  if (product.diagonals.is_whole()) return 1;
  const auto side = static_cast<int>(geometry.tile_rows);
  const auto [m, n, k] = product.shape;
  return real(detail::tile_count(side, side, m, n, product.diagonals)) /
         real(detail::tile_count(side, side, m, n));
}

}  // namespace

detail::Demand demand_of(const Geometry& geometry, const ProductSummary& product,
                         const Schedule& schedule, int threads) {
  const auto [m, n, k] = product.shape;
  const Summation& summation = schedule.summation;
  const Grid& grid = schedule.grid;
  const bool shared = schedule.nest == Nest::shared;
  const bool dots = schedule.nest == Nest::dot;

  // The busiest thread's share of what one task does.
  const double share = shared ? 1.0 / threads : pieces(schedule.tasks(), schedule.workers);
  const double depth = share * real(summation.split_depth);
  const double slabs = pieces(summation.split_depth, summation.depth);
  const double blocks = pieces(grid.rows, schedule.block_rows);
  const double panels = pieces(grid.cols, schedule.panel_cols);
  const double down = pieces(grid.rows, dots ? geometry.dot_rows : geometry.tile_rows);
  const double across = pieces(grid.cols, dots ? geometry.dot_cols : geometry.tile_cols);
  const double rows = dots ? down * real(geometry.dot_rows)
                           : real((grid.rows + geometry.width - 1) & -geometry.width);
  const double cols = real(grid.cols);

  double a_reads = 1;
  if (schedule.packs_a) {
    const double packers = shared ? std::max(threads / blocks, 1.0) : 1;
    a_reads = panels * packers * packing_effort(geometry, product.a, product.a.strides.row != 1);
  } else if (!dots) {
    const bool straddles = (product.a.strides.col & (geometry.width - 1)) != 0;
    a_reads += (across - 1) *
               (scatter(geometry, product.a.strides.col, summation.depth) + (straddles ? 0.3 : 0));
  }
  double b_reads = 0.3 * blocks;
  if (schedule.packs_b) {
    b_reads += packing_effort(geometry, product.b, false);
  } else if (!dots) {
    b_reads += down * scatter(geometry, product.b.strides.row, summation.depth);
  }

  const double entries = real(m) * real(n);
  const double inputs = real(k) * real(m * product.a.count + n * product.b.count);
  const double bytes = (inputs + entries * product.c.count) * real(geometry.entry_bytes);
  const double far = far_share(bytes, schedule.workers);
  const double meetings = shared ? 2 * panels * slabs : summation.splits > 1 ? 2 : 1;
  const double added = summation.splits > 1 ? real(summation.splits) * entries / threads : 0;
  // A task that has only a part of C may have one that lies wholly in a triangle.
  const double wanted = grid.down * grid.across == 1 ? wanted_share(geometry, product) : 1;
  return {
      .calls = 1,
      .meetings = meetings * meeting_of(threads),
      .tiles = wanted * share * slabs * down * across,
      .steps = wanted * depth * down * across,
      .products = wanted * depth * rows * cols,
      .reads = depth * (rows * a_reads + cols * b_reads) * (1 + far),
      .writes = (wanted * share * slabs * rows * cols * product.c.count + 4 * added) * (1 + far),
      .far_bytes = far * bytes};
}

detail::Demand demand_of_update(const Geometry& geometry, Index entries, int terms, int targets,
                                int threads) {
  const double bytes = real(entries) * real((terms + targets) * geometry.entry_bytes);
  const double share = real(entries) / threads;
  return {.calls = 1,
          .meetings = meeting_of(threads),
          .reads = share * terms,
          .writes = share * targets,
          .far_bytes = far_share(bytes, threads) * bytes};
}

}  // namespace lockstep::cpu
