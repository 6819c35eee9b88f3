#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <optional>

#include <lockstep/mpi/layout.hpp>

namespace lockstep::mpi {
class Grid;
}

namespace lockstep::detail::mpi {
MPI_Comm communicator_of(const lockstep::mpi::Grid& grid);
}

namespace lockstep::mpi {

/// The ranks of a communicator, in rows and columns. Every rank constructs it together, and then
/// makes the same calls on it in the same order. It has a duplicate of the communicator, which its
/// copies share, so its messages never meet the caller's.
class Grid {
 public:
  enum Order { row_major, column_major };

  /// As square as the number of ranks allows, with no more rows than columns.
  explicit Grid(MPI_Comm communicator);
  Grid(MPI_Comm communicator, int rows, int cols, Order order = row_major);

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int cols() const { return cols_; }
  [[nodiscard]] Order order() const { return order_; }

  // This rank's place.
  [[nodiscard]] int row() const { return order_ == row_major ? rank_ / cols_ : rank_ % rows_; }
  [[nodiscard]] int col() const { return order_ == row_major ? rank_ % cols_ : rank_ / rows_; }

  // The extents of this rank's part of a matrix. These four throw Error, on this rank alone, for a
  // layout that does not fit the grid.
  [[nodiscard]] std::int64_t local_rows(const Layout& layout) const;
  [[nodiscard]] std::int64_t local_cols(const Layout& layout) const;

  // Where a row or column of that part lies in the matrix.
  [[nodiscard]] std::int64_t global_row(const Layout& layout, std::int64_t local_row) const;
  [[nodiscard]] std::int64_t global_col(const Layout& layout, std::int64_t local_col) const;

 private:
  friend MPI_Comm detail::mpi::communicator_of(const Grid& grid);

  std::shared_ptr<const MPI_Comm> communicator_;
  int rank_ = 0;
  int rows_;
  int cols_;
  Order order_;
};

/// The GPU for this rank, if it sees any: its number among the communicator's ranks on its node,
/// modulo their count. Every rank calls it together. It needs no Kokkos, and changes no setting.
std::optional<int> gpu_of_rank(MPI_Comm communicator);

}  // namespace lockstep::mpi
