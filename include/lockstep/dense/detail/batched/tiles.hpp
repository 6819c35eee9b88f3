#pragma once

// The portable algorithm: a thread sums a tile of one C in registers, straight from A and B.

#include <lockstep/dense/detail/contract/batch.hpp>

namespace lockstep::detail::batched {

/// The tile that starts at (row, col). Entries beyond the edge repeat the last, and are not stored.
template <int Rows, int Cols, class T>
LOCKSTEP_INLINE void multiply_tile(const Batch<T>& batch, Index matrix, Index row, Index col) {
  const Extents& extents = batch.extents;
  T sums[Cols][Rows] = {};
  const bool reads_operands = !(batch.alpha == T(0));
  for (Index k = 0; reads_operands && k < extents.k; ++k) {
    LOCKSTEP_UNROLL
    for (int j = 0; j < Cols; ++j) {
      const T b = batch.b.value(matrix, k, lesser(col + j, extents.n - 1));
      LOCKSTEP_UNROLL
      for (int i = 0; i < Rows; ++i) {
        const T a = batch.a.value(matrix, lesser(row + i, extents.m - 1), k);
        sums[j][i] = multiply_add(a, b, sums[j][i]);
      }
    }
  }
  LOCKSTEP_UNROLL
  for (int j = 0; j < Cols; ++j) {
    LOCKSTEP_UNROLL
    for (int i = 0; i < Rows; ++i) {
      if (row + i >= extents.m || col + j >= extents.n) continue;
      T* const entry = batch.c.at(matrix, row + i, col + j);
      *entry = batch.updated(entry, sums[j][i]);
    }
  }
}

/// The tile with a given number, counted along the rows or columns of C, whichever are closer.
template <int Rows, int Cols, class T, class Number>
LOCKSTEP_INLINE void multiply_tile(const Batch<T>& batch, Index matrix, Number tile) {
  const bool by_rows = batch.c.steps.col < batch.c.steps.row;
  const auto line = static_cast<Number>(by_rows ? ceil_div(batch.extents.n, Cols)
                                                : ceil_div(batch.extents.m, Rows));
  const Index slow = tile / line;
  const Index fast = tile % line;
  multiply_tile<Rows, Cols>(batch, matrix, (by_rows ? slow : fast) * Rows,
                            (by_rows ? fast : slow) * Cols);
}

template <int Rows, int Cols>
LOCKSTEP_INLINE Index count_tiles(const Extents& extents) {
  return ceil_div(extents.m, Rows) * ceil_div(extents.n, Cols);
}

}  // namespace lockstep::detail::batched
