#pragma once

// From an execution space and Views to what the distributed routines take.

#include <lockstep/dense/detail/factor/views.hpp>
#include <lockstep/mpi/detail/routines.hpp>

namespace lockstep::detail::mpi {

/// The result refers to all three.
template <class T, class Space>
GridContext<T> grid_context_of(const Space& space, const Grid& grid, const GemmOptions& options) {
  return {grid, [&] { return context_of<T>(space, options); }};
}

template <class T, class U, class View>
Spread<T> spread_of(GridContext<U>& context, const lockstep::mpi::Distributed<View>& matrix) {
  static_assert(std::is_const_v<T> || is_writable<View>,
                "lockstep::mpi: a matrix that is written must not be a View of const");
  return {matrix.layout, context.adapted([&] { return matrix_of<T>(matrix.local); })};
}

template <class Int, class U, class View>
lu::Pivots<Int> host_pivots_of(GridContext<U>& context, const View& view) {
  static_assert(can_access<Kokkos::DefaultHostExecutionSpace, View>,
                "lockstep::mpi: the pivots must be in host memory");
  return context.adapted(
      [&] { return lu::pivots_of<Int, Kokkos::DefaultHostExecutionSpace>(view); });
}

}  // namespace lockstep::detail::mpi
