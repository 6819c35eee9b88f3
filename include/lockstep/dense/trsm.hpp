#pragma once

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/dispatch.hpp>
#include <lockstep/dense/detail/level3/routines.hpp>
#include <lockstep/dense/detail/view_adapter.hpp>
#include <lockstep/dense/gemm_options.hpp>

namespace lockstep {

/// Overwrites B with the X of op(A) * X = alpha * B (side "L") or X * op(A) = alpha * B ("R").
/// Only A's lower ("L") or upper ("U") triangle is read, and with diag "U" its diagonal counts as
/// ones; "N" reads it. B has rank 2, or rank 1 for one column.
///
/// As in the BLAS, a zero on the diagonal gives Inf or NaN. A wrong argument throws Error and
/// leaves B as it was. The options are those of the products inside, and the call waits as gemm
/// does.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B>
void trsm(const Space& space, const char* side, const char* uplo, const char* trans,
          const char* diag, const typename B::non_const_value_type& alpha, const A& a, const B& b,
          const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, B>::type;
  static_assert(is_writable<B>, "lockstep::trsm: B must not be a View of const");
  const Region region("Lockstep::trsm");
  run_trsm(context_of<T>(space, options), {side, uplo, trans, diag}, scalar_for<B>(alpha),
           matrix_of<const T>(a), matrix_of<T>(b));
}

/// The same, on the default instance of B's execution space.
template <detail::ViewLike A, detail::ViewLike B>
void trsm(const char* side, const char* uplo, const char* trans, const char* diag,
          const typename B::non_const_value_type& alpha, const A& a, const B& b,
          const GemmOptions& options = {}) {
  lockstep::trsm(typename B::execution_space(), side, uplo, trans, diag, alpha, a, b, options);
}

}  // namespace lockstep
