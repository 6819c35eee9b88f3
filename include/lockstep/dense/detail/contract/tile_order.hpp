#pragma once

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail {

struct TileCorner {
  Index row;
  Index col;
};

template <int Rows, int Cols>
LOCKSTEP_INLINE Index tile_count(Index m, Index n) {
  return ceil_div(m, Rows) * ceil_div(n, Cols);
}

/// Tiles are numbered within bands of rows, so those that run at the same time form a near square
/// and share their operands in cache.
template <class Count>
LOCKSTEP_INLINE TileCorner corner_in_tiles(Count tile, Count down, Count across,
                                           Count band_height = 8) {
  const Count top = tile / band_height / across * band_height;
  const Count height = down - top < band_height ? down - top : band_height;
  const Count within = tile - top * across;
  return {top + within % height, within / height};
}

/// Where a tile of an m x n matrix starts. A GPU divides much faster if Count has 32 bits.
template <int Rows, int Cols, class Count>
LOCKSTEP_INLINE TileCorner tile_corner(Count tile, Index m, Index n) {
  const auto [row, col] = corner_in_tiles(tile, static_cast<Count>(ceil_div(m, Rows)),
                                          static_cast<Count>(ceil_div(n, Cols)));
  return {row * Rows, col * Cols};
}

}  // namespace lockstep::detail
