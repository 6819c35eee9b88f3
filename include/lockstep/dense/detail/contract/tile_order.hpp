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

/// Where a tile of an m x n matrix starts. Tiles are numbered within bands of rows, so those that
/// run at the same time form a near square and share their operands in cache.
template <int Rows, int Cols>
LOCKSTEP_INLINE TileCorner tile_corner(Index tile, Index m, Index n) {
  constexpr Index band_height = 8;
  const Index band_tiles = band_height * ceil_div(n, Cols);
  const Index top = tile / band_tiles * band_height;
  const Index height = lesser(band_height, ceil_div(m, Rows) - top);
  const Index within = tile % band_tiles;
  return {(top + within % height) * Rows, within / height * Cols};
}

}  // namespace lockstep::detail
