#pragma once

// Tiles are numbered within bands of rows, so those that run at the same time form a near square
// and share their operands in cache.

#include <lockstep/dense/detail/contract/diagonals.hpp>

namespace lockstep::detail {

inline constexpr int tiles_per_band = 8;

struct TileCorner {
  Index row;
  Index col;
};

/// Numbers only those squares that meet a triangle, so that all workers get as many.
class TriangleOrder {
 public:
  LOCKSTEP_INLINE TriangleOrder(int side, Index m, Index n, const Diagonals& triangle)
      : is_upper_(triangle.is_upper()),
        down_(static_cast<int>(ceil_div(is_upper_ ? n : m, side))),
        across_(static_cast<int>(ceil_div(is_upper_ ? m : n, side))) {
    const Index reach = is_upper_ ? triangle.most : -triangle.least;
    in_first_row_ = static_cast<int>(ceil_div(reach + Index{down_} * side, side)) - down_ + 1;
  }

  [[nodiscard]] LOCKSTEP_INLINE int count() const { return above(down_); }

  /// In squares.
  [[nodiscard]] LOCKSTEP_INLINE TileCorner operator[](int square) const {
    int top = 0;
    while (top + tiles_per_band < down_ && above(top + tiles_per_band) <= square) {
      top += tiles_per_band;
    }
    const int height = down_ - top < tiles_per_band ? down_ - top : tiles_per_band;
    int within = square - above(top);
    int col = up_to_across(top + in_first_row_);  // the first that does not fill the band
    if (within < col * height) return oriented(top + within % height, within / height);
    within -= col * height;
    for (int row = col + 1 - in_first_row_;; ++row, ++col) {
      if (row + within < top + height) return oriented(row + within, col);
      within -= top + height - row;
    }
  }

 private:
  [[nodiscard]] LOCKSTEP_INLINE int up_to_across(int count) const {
    return count < 0 ? 0 : count < across_ ? count : across_;
  }

  /// In rows of 1, 2, 3 squares and so on, as far as the matrix is wide.
  [[nodiscard]] LOCKSTEP_INLINE int in_rising_rows(int rows) const {
    const int rising = up_to_across(rows);
    return rising * (rising + 1) / 2 + (rows > rising ? rows - rising : 0) * across_;
  }
  [[nodiscard]] LOCKSTEP_INLINE int above(int row) const {
    return in_rising_rows(row + in_first_row_ - 1) - in_rising_rows(in_first_row_ - 1);
  }
  [[nodiscard]] LOCKSTEP_INLINE TileCorner oriented(int row, int col) const {
    return {is_upper_ ? col : row, is_upper_ ? row : col};
  }

  bool is_upper_;  ///< the other members then describe the transpose
  int down_;
  int across_;
  int in_first_row_;
};

/// A triangle must meet the matrix, and one side of a tile must be a multiple of the other.
LOCKSTEP_INLINE Index tile_count(int rows, int cols, Index m, Index n, const Diagonals& part = {}) {
  if (part.is_whole()) return ceil_div(m, rows) * ceil_div(n, cols);
  const int side = rows > cols ? rows : cols;
  return Index{TriangleOrder(side, m, n, part).count()} * (side / rows) * (side / cols);
}

/// Where a tile of an m x n matrix starts; in a triangle, that may be past the matrix's edge. A GPU
/// divides much faster if Count has 32 bits.
template <int Rows, int Cols, class Count>
LOCKSTEP_INLINE TileCorner tile_corner(Count tile, Index m, Index n, const Diagonals& part = {}) {
  if (!part.is_whole()) {
    constexpr int side = Rows > Cols ? Rows : Cols;
    constexpr int per_square = side / Rows * (side / Cols);
    const auto [row, col] = TriangleOrder(side, m, n, part)[static_cast<int>(tile / per_square)];
    const auto within = static_cast<Index>(tile % per_square);
    return {row * side + within * Rows % side, col * side + within * Cols % side};
  }
  const auto down = static_cast<Count>(ceil_div(m, Rows));
  const auto across = static_cast<Count>(ceil_div(n, Cols));
  const Count top = tile / tiles_per_band / across * tiles_per_band;
  const Count height = down - top < tiles_per_band ? down - top : tiles_per_band;
  const Count within = tile - top * across;
  return {Index{top + within % height} * Rows, Index{within / height} * Cols};
}

}  // namespace lockstep::detail
