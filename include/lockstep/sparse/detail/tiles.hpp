#pragma once

// Tiles of equal work, after Merrill and Garland's merge path. Think of one list that has each
// row's entries and then a mark for its end: a tile is a stretch of that list, so neither long rows
// nor empty ones can unbalance it.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/sparse/detail/planner.hpp>

namespace lockstep::detail::sparse {

inline constexpr int tile_items = 1024;

inline Index tile_count(const MatrixSummary& matrix) {
  return ceil_div(matrix.rows + matrix.entries, tile_items);
}

/// For each tile, and one more: how many rows end before it.
template <class Offset>
struct FindFirstRows {
  const Offset* offsets;
  Index rows;
  Index* first_rows;

  KOKKOS_FUNCTION void operator()(Index tile) const {
    Index low = 0;
    for (Index high = rows; low < high;) {
      const Index row = (low + high) / 2;
      if (static_cast<Index>(offsets[row + 1]) + row < tile * tile_items) {
        low = row + 1;
      } else {
        high = row;
      }
    }
    first_rows[tile] = low;
  }
};

}  // namespace lockstep::detail::sparse
