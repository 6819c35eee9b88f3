#include <lockstep/mpi/grid.hpp>

#include "core/formatted.hpp"
#include "gpu/runtime.hpp"
#include "mpi/agreement.hpp"
#include "mpi/distributed_matrix.hpp"

namespace lockstep::detail::mpi {

MPI_Comm communicator_of(const Grid& grid) { return *grid.communicator_; }

std::string fault_of(const Layout& layout, const Grid& grid) {
  constexpr Index most_extent = Index{1} << 40;
  const auto is_within = [](Index value, Index least) {
    return value >= least && value <= most_extent;
  };
  if (!is_within(layout.rows, 0) || !is_within(layout.cols, 0)) {
    return "is " + dimensions(layout.rows, layout.cols) + "; each extent must be from 0 to 2^40";
  }
  if (!is_within(layout.row_block, 1) || !is_within(layout.col_block, 1)) {
    return "has blocks of " + dimensions(layout.row_block, layout.col_block) +
           "; each extent must be from 1 to 2^40";
  }
  if (layout.row_source < 0 || layout.row_source >= grid.rows() || layout.col_source < 0 ||
      layout.col_source >= grid.cols()) {
    return formatted("has its source at ({}, {}), outside the grid of {}", layout.row_source,
                     layout.col_source, dimensions(grid.rows(), grid.cols()));
  }
  return {};
}

Axis row_axis(const Layout& layout, const Grid& grid) {
  return {layout.rows,       layout.row_block, grid.rows(),
          layout.row_source, grid.row(),       grid.order() == Grid::row_major ? grid.cols() : 1};
}

Axis col_axis(const Layout& layout, const Grid& grid) {
  return {layout.cols,       layout.col_block, grid.cols(),
          layout.col_source, grid.col(),       grid.order() == Grid::row_major ? 1 : grid.rows()};
}

namespace {

/// No rank can be told of these faults.
int size_of_usable(MPI_Comm communicator, const Checks& checks) {
  int has_begun = 0;
  int has_ended = 0;
  MPI_Initialized(&has_begun);
  MPI_Finalized(&has_ended);
  if (has_begun == 0 || has_ended != 0) checks.refuse("MPI must be initialised, and not finalised");
  if (communicator == MPI_COMM_NULL) checks.refuse("the communicator is MPI_COMM_NULL");
  int is_inter = 0;
  require(MPI_Comm_test_inter(communicator, &is_inter));
  if (is_inter != 0) checks.refuse("the communicator must not be an inter-communicator");
  int size = 0;
  require(MPI_Comm_size(communicator, &size));
  return size;
}

Grid squarest_grid(MPI_Comm communicator) {
  int sides[2] = {0, 0};
  require(MPI_Dims_create(size_of_usable(communicator, Checks("mpi::Grid")), 2, sides));
  return {communicator, sides[1], sides[0]};
}

void free_communicator(MPI_Comm communicator) {
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  if (has_ended == 0) MPI_Comm_free(&communicator);
}

Layout checked(const Layout& layout, const Grid& grid) {
  const std::string fault = fault_of(layout, grid);
  if (!fault.empty()) Checks("mpi::Grid").refuse("the layout " + fault);
  return layout;
}

}  // namespace
}  // namespace lockstep::detail::mpi

namespace lockstep::mpi {

using namespace detail::mpi;

Grid::Grid(MPI_Comm communicator) : Grid(squarest_grid(communicator)) {}

Grid::Grid(MPI_Comm communicator, int rows, int cols, Order order)
    : rows_(rows), cols_(cols), order_(order) {
  const detail::Checks checks("mpi::Grid");
  const int size = size_of_usable(communicator, checks);
  require(MPI_Comm_rank(communicator, &rank_));

  std::shared_ptr<MPI_Comm> copy;
  Agreement agreement(communicator, checks);
  agreement.attempt([&] {
    if (rows < 1 || cols < 1 || std::int64_t{rows} * cols != size) {
      checks.refuse("the grid is {}; it must have the {} ranks of the communicator",
                    detail::dimensions(rows, cols), size);
    }
    agreement.expect_same("the number of rows", rows);
    agreement.expect_same_bits("the order", order);
    // NOLINTNEXTLINE(modernize-make-shared): it has a deleter
    copy.reset(new MPI_Comm(MPI_COMM_NULL), [](MPI_Comm* owned) {
      if (*owned != MPI_COMM_NULL) free_communicator(*owned);
      delete owned;
    });
  });
  agreement.settle();
  require(MPI_Comm_dup(communicator, copy.get()));
  communicator_ = std::move(copy);
}

std::int64_t Grid::local_rows(const Layout& layout) const {
  return row_axis(checked(layout, *this), *this).count();
}

std::int64_t Grid::local_cols(const Layout& layout) const {
  return col_axis(checked(layout, *this), *this).count();
}

std::int64_t Grid::global_row(const Layout& layout, std::int64_t local_row) const {
  return row_axis(checked(layout, *this), *this).global(local_row);
}

std::int64_t Grid::global_col(const Layout& layout, std::int64_t local_col) const {
  return col_axis(checked(layout, *this), *this).global(local_col);
}

std::optional<int> gpu_of_rank(MPI_Comm communicator) {
  size_of_usable(communicator, detail::Checks("mpi::gpu_of_rank"));
  MPI_Comm node = MPI_COMM_NULL;
  require(MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  int rank = 0;
  require(MPI_Comm_rank(node, &rank));
  require(MPI_Comm_free(&node));
  if (!detail::gpu::obstacle().empty()) return std::nullopt;
  return rank % detail::gpu::device_count();
}

}  // namespace lockstep::mpi
