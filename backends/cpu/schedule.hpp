#pragma once

// How a route cuts a product up for its threads and their caches. None of this changes the bits.

#include <cstddef>

#include "summation.hpp"

namespace lockstep::cpu {

/// The loop nests, in the order of the engine's table of paths.
enum class Nest {
  direct,     ///< reads A and B in place
  pack_a,     ///< each thread packs its A, and reads B in place
  pack_both,  ///< each thread packs its A and its B
  shared,     ///< the threads pack B together, and take over each other's work
  stream,
  dot,
  update,
};

/// The part of C that one task covers, and how many such parts there are.
struct Grid {
  Index rows;
  Index cols;
  Index down = 1;
  Index across = 1;
};

/// Scratch that is no larger than this is taken from a thread's stack.
inline constexpr Index stack_bytes = 32768;

struct Schedule {
  Nest nest;
  Summation summation;
  Grid grid;
  Index workers;     ///< threads that have work
  Index block_rows;  ///< of the block of A that stays in L2
  Index panel_cols;  ///< of B at a time
  bool packs_a;      ///< otherwise, only the ragged edge of A is packed
  bool packs_b;
  bool distant_c;
  Index a_bytes;        ///< for each worker
  Index b_bytes;        ///< for each worker, or for all in the shared nest
  Index partial_bytes;  ///< for each split

  [[nodiscard]] Index tasks() const { return summation.splits * grid.down * grid.across; }
  [[nodiscard]] bool fits_stack() const { return a_bytes + b_bytes <= stack_bytes; }
  [[nodiscard]] std::size_t scratch_bytes() const;
};

/// Shares C out among the threads that the splits of k leave over.
Grid grid_for(const Geometry& geometry, Shape shape, Index splits, Index threads);

Schedule schedule_for(const Geometry& geometry, const ProductSummary& product,
                      const Summation& summation, const Grid& grid, Nest nest, Index threads);

/// No schedule for a product of this shape needs more.
std::size_t scratch_bound(const Geometry& geometry, Shape shape, Index threads);

/// Columns that make a patch of some thousands of entries: enough to hide the cost of a call to a
/// kernel or an epilogue, and few enough to stay in the cache.
inline Index patch_cols(const Geometry& geometry, Index rows) {
  return (4096 / (rows * geometry.tile_cols) + 2) * geometry.tile_cols;
}

Index l2_bytes();

}  // namespace lockstep::cpu
