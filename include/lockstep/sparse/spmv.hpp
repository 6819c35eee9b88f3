#pragma once

#include <string>
#include <type_traits>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/sparse/csr_matrix.hpp>
#include <lockstep/sparse/detail/by_rows.hpp>
#include <lockstep/sparse/detail/flattened.hpp>
#include <lockstep/sparse/detail/product.hpp>
#include <lockstep/sparse/spmv_method.hpp>

namespace lockstep {

/// Queues y = alpha * A * x + beta * y on `space`, and returns the method that it took. With
/// beta = 0, y is not read; with alpha = 0, A and x are not. Repeated calls give the same bits.
///
/// A wrong length, or a y that shares elements with another argument, throws Error.
template <detail::ExecutionSpace Space, class T, class Memory, class Column, class Offset,
          detail::ViewLike X, detail::ViewLike Y>
SpmvMethod spmv(const Space& space, std::type_identity_t<T> alpha,
                const CsrMatrix<T, Memory, Column, Offset>& a, const X& x,
                std::type_identity_t<T> beta, const Y& y,
                SpmvMethod method = SpmvMethod::automatic) {
  using namespace detail;
  using namespace detail::sparse;
  static_assert(has_rank<X, 1> && has_rank<Y, 1>, "lockstep::spmv: x and y must be of rank 1");
  static_assert(
      std::is_same_v<typename X::non_const_value_type, T> &&
          std::is_same_v<typename Y::value_type, T>,
      "lockstep::spmv: x and y must hold the type of A's values, and y must not be const");
  static_assert(can_access<Space, X> && can_access<Space, Y> &&
                    Kokkos::SpaceAccessibility<Space, Memory>::accessible,
                "lockstep::spmv: the execution space cannot access A, x and y");

  require_rank<1>(x);
  require_rank<1>(y);
  const auto& matrix = Access::structure_of(a);
  const MatrixSummary& summary = matrix.summary;
  const Footprint of_x = sparse::footprint_of(x);
  const Footprint of_y = sparse::footprint_of(y);
  check_spmv(summary, matrix.footprints(), of_x, of_y, method);
  method = resolve(method, summary, queue_of(space));
  if (summary.rows == 0) return method;

  static const std::string label = "Lockstep::spmv";
  using Rows = sparse::Product<T, Column, Offset>;
  const Rows rows{matrix.offsets.data(),
                  matrix.columns.data(),
                  matrix.values.data(),
                  alpha,
                  x.data(),
                  of_x.row_stride,
                  beta,
                  y.data(),
                  of_y.row_stride};
  if (alpha == 0) {
    for_each_index(label, space, summary.rows, ScaleOnly<Rows>{rows});
  } else if (method == SpmvMethod::thread_per_row) {
    for_each_index(label, space, summary.rows, ThreadPerRow<Rows>{rows});
  } else if (method == SpmvMethod::team_per_row) {
    multiply_by_lanes(label, space, rows, summary.rows, lanes_for(summary.entries / summary.rows));
  } else {
    multiply_flattened(space, rows, summary, matrix.first_rows.data());
  }
  return method;
}

/// The same, on the default instance of y's execution space.
template <class T, class Memory, class Column, class Offset, detail::ViewLike X, detail::ViewLike Y>
SpmvMethod spmv(std::type_identity_t<T> alpha, const CsrMatrix<T, Memory, Column, Offset>& a,
                const X& x, std::type_identity_t<T> beta, const Y& y,
                SpmvMethod method = SpmvMethod::automatic) {
  return lockstep::spmv(typename Y::execution_space(), alpha, a, x, beta, y, method);
}

}  // namespace lockstep
