#pragma once

#include <string>

#include <lockstep/mpi/detail/routines.hpp>

#include "dense/distribution/axis.hpp"

namespace lockstep::detail::mpi {

/// What is wrong with a layout on this grid, or nothing.
std::string fault_of(const Layout& layout, const Grid& grid);

// For a layout without a fault.
Axis row_axis(const Layout& layout, const Grid& grid);
Axis col_axis(const Layout& layout, const Grid& grid);

/// A distributed matrix, and exactly this rank's entries of it.
template <class T>
struct DistributedMatrix {
  Axis rows;
  Axis cols;
  Matrix<T> local;

  [[nodiscard]] int rank_at(int row_part, int col_part) const {
    return row_part * rows.rank_stride + col_part * cols.rank_stride;
  }
  [[nodiscard]] int own_rank() const { return rank_at(rows.own, cols.own); }
  [[nodiscard]] int holder(Index row, Index col) const {
    return rank_at(rows.owner(row), cols.owner(col));
  }
  [[nodiscard]] bool is_alone() const { return rows.parts == 1 && cols.parts == 1; }

  [[nodiscard]] DistributedMatrix transposed() const { return {cols, rows, local.transposed()}; }
  [[nodiscard]] DistributedMatrix<const T> read_only() const {
    return {rows, cols, local.read_only()};
  }
};

/// Matrix::block, for a rank that may hold nothing and have no memory.
template <class T>
Matrix<T> block_of(const Matrix<T>& matrix, Index row, Index col, Index rows, Index cols) {
  if (rows == 0 || cols == 0) return {nullptr, rows, cols, matrix.strides};
  return matrix.block(row, col, rows, cols);
}

template <class T>
bool is_empty(const Matrix<T>& matrix) {
  return matrix.rows == 0 || matrix.cols == 0;
}

}  // namespace lockstep::detail::mpi
