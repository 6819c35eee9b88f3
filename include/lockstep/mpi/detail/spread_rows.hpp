#pragma once

// A sparse matrix whose rows are spread over the ranks. While the halo travels, all rows are
// multiplied as if it held anything. The boundary rows are then done again, whole and in their
// stored order, so that no split changes a bit.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <lockstep/mpi/detail/all_ranks.hpp>
#include <lockstep/mpi/detail/gpu_aware.hpp>
#include <lockstep/mpi/detail/halo.hpp>
#include <lockstep/sparse/detail/dispatch.hpp>

namespace lockstep::detail::mpi {

/// Between the listed rows of some vectors, and all rows of a packed copy.
template <class T, bool Gathers>
struct MoveRows {
  const Index* rows;
  Matrix<const T> from;
  Matrix<T> to;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    to(Gathers ? i : rows[i], j) = from(Gathers ? rows[i] : i, j);
  }
};

template <class Value, class Memory, class Column, class Offset>
class SpreadRows {
  using T = EngineScalarOf<Value>;

 public:
  lockstep::mpi::Grid grid;
  sparse::Structure<Value, Memory, Column, Offset> own_rows;  ///< with the caller's global columns
  Index first_col = 0;
  Index own_cols = 0;

  explicit SpreadRows(lockstep::mpi::Grid ranks) : grid(std::move(ranks)) {}

  template <class Space, class Offsets, class Columns, class Values>
  void analyse(CollectiveCall& call, const Space& space, Index cols, const Offsets& offsets,
               const Columns& columns, const Values& values) {
    const std::vector<Index> starts = starts_of_parts(call, cols);
    int rank = 0;
    MPI_Comm_rank(call.communicator(), &rank);
    first_col = starts[rank];
    own_cols = cols;
    std::vector<Index> host_offsets;
    std::vector<Index> host_columns;
    call.together([&] {
      own_rows.adopt(call.routine(), 1, starts.back(), offsets, columns, values);
      own_rows.analyse(call.routine(), space);
      host_offsets = converted<Index>(sparse::to_host(space, own_rows.offsets));
      host_columns = converted<Index>(sparse::to_host(space, own_rows.columns));
    });
    const Halo::Lists lists = halo_.plan(call, starts, host_offsets, host_columns);
    call.together([&] {
      gathered_ = sparse::to_space<Memory>(space, lists.gathered);
      boundary_rows_ = sparse::to_space<Memory>(space, lists.boundary_rows);
      boundary_ =
          own_rows.selection(space, halo_.length(), converted<Offset>(lists.boundary_offsets),
                             lists.boundary_columns, converted<Offset>(lists.boundary_places));
      if (boundary_.summary.rows == own_rows.summary.rows) return;
      inner_.adopt(call.routine(), 1, cols, own_rows.offsets,
                   sparse::to_space<Memory>(space, lists.inner_columns), own_rows.values);
      inner_.analyse(call.routine(), space);
    });
  }

  /// Takes the memory for products of so many vectors, which must not fail once messages travel.
  template <class Space>
  void reserve(const Space& space, Index vectors) {
    refuse_capture(queue_of(space), "mpi::spmv");
    static_cast<void>(lease(space, vectors));
    const auto entries = static_cast<std::size_t>(halo_.length() * vectors);
    is_staged_ = !runs_on_host<Space> && !is_gpu_aware();
    if (is_staged_ && staging_.size() < entries) staging_.resize(entries);
  }

  /// The arguments are checked, and the memory is reserved.
  template <bool HasSeveral, class Space>
  void multiply(CollectiveCall& call, const Space& space, T alpha, const Matrix<const T>& x, T beta,
                const Matrix<T>& y) {
    static const std::string label = "Lockstep::mpi::spmv::move";
    using sparse::for_each_row_and_vector;
    const Index k = y.cols;
    const TemporaryArray<T> memory = lease(space, k);
    const Matrix<T> buffer{memory.data(), halo_.length(), k, {k, 1}};
    const Matrix<T> edge{memory.data() + buffer.rows * k, boundary_.summary.rows, k, {k, 1}};
    const auto product = [&](const auto& rows, const Matrix<const T>& from, const Matrix<T>& to) {
      sparse::run_product<false, HasSeveral>(space, rows, Op::none, alpha, from, beta, to,
                                             SpmvMethod::automatic);
    };

    call.attempt([&] {
      for_each_row_and_vector(label, space, halo_.first_received(), k,
                              MoveRows<T, true>{gathered_.data(), x, buffer});
      if (!(beta == T(0))) {
        for_each_row_and_vector(label, space, edge.rows, k,
                                MoveRows<T, true>{boundary_rows_.data(), y.read_only(), edge});
      }
      is_staged_ ? copy_to_host(space, staging_.data(), buffer.data, halo_.sent() * k)
                 : wait_for(space);
    });
    halo_.exchange(call.communicator(),
                   reinterpret_cast<std::byte*>(is_staged_ ? staging_.data() : buffer.data),
                   k * Index{sizeof(T)}, [&] {
                     if (inner_.is_analysed()) call.attempt([&] { product(inner_, x, y); });
                   });
    call.attempt([&] {
      const Index first = halo_.first_received() * k;
      if (is_staged_) {
        copy_from_host(space, buffer.data + first, staging_.data() + first,
                       buffer.rows * k - first);
      }
      product(boundary_, buffer.read_only(), edge);
      for_each_row_and_vector(label, space, edge.rows, k,
                              MoveRows<T, false>{boundary_rows_.data(), edge.read_only(), y});
      wait_for(space);
    });
  }

 private:
  template <class To, class From>
  static std::vector<To> converted(const std::vector<From>& list) {
    return {list.begin(), list.end()};
  }

  template <class Space>
  TemporaryArray<T> lease(const Space& space, Index vectors) {
    return {space, (halo_.length() + boundary_.summary.rows) * vectors, &workspace_};
  }

  Halo halo_;
  sparse::Structure<Value, Memory, int, Offset> inner_;
  sparse::Structure<Value, Memory, int, Offset> boundary_;
  Kokkos::View<Index*, Memory> gathered_;
  Kokkos::View<Index*, Memory> boundary_rows_;
  Workspace workspace_;
  std::vector<T> staging_;
  bool is_staged_ = false;  ///< whether messages go through the host
};

}  // namespace lockstep::detail::mpi
