#pragma once

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/dispatch.hpp>
#include <lockstep/dense/detail/level3/routines.hpp>
#include <lockstep/dense/detail/view_adapter.hpp>
#include <lockstep/dense/gemm_options.hpp>

namespace lockstep {

/// B = alpha * op(A) * B (side "L") or alpha * B * op(A) ("R"). The arguments are those of trsm.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B>
void trmm(const Space& space, const char* side, const char* uplo, const char* trans,
          const char* diag, const typename B::non_const_value_type& alpha, const A& a, const B& b,
          const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, B>::type;
  static_assert(is_writable<B>, "lockstep::trmm: B must not be a View of const");
  const Region region("Lockstep::trmm");
  run_trmm(context_of<T>(space, options), {side, uplo, trans, diag}, scalar_for<B>(alpha),
           matrix_of<const T>(a), matrix_of<T>(b));
}

/// The same, on the default instance of B's execution space.
template <detail::ViewLike A, detail::ViewLike B>
void trmm(const char* side, const char* uplo, const char* trans, const char* diag,
          const typename B::non_const_value_type& alpha, const A& a, const B& b,
          const GemmOptions& options = {}) {
  lockstep::trmm(typename B::execution_space(), side, uplo, trans, diag, alpha, a, b, options);
}

}  // namespace lockstep
