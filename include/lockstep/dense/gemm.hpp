#pragma once

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/dispatch.hpp>
#include <lockstep/dense/detail/view_adapter.hpp>
#include <lockstep/dense/gemm_options.hpp>

namespace lockstep {

/// C = alpha * op(A) * op(B) + beta * C, where op is "N", "T" (transpose) or "C" (conjugate
/// transpose). A, B and C are rank-2 Views of one scalar type, in any layouts.
///
/// With beta = 0, C is not read; with alpha = 0, A and B are not. A wrong argument throws Error and
/// leaves C as it was. On a GPU the work is queued on `space`, and the call waits only if it has to
/// allocate workspace. On a CPU the call waits for `space`, and returns when C is complete.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
GemmInfo gemm(const Space& space, const char* trans_a, const char* trans_b,
              const typename C::non_const_value_type& alpha, const A& a, const B& b,
              const typename C::non_const_value_type& beta, const C& c,
              const GemmOptions& options = {}) {
  const auto call = detail::gemm_call<Space>(trans_a, trans_b, alpha, a, b, beta, c);
  return detail::dispatch_gemm(space, call, options).info;
}

/// The same, on the default instance of C's execution space.
template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
GemmInfo gemm(const char* trans_a, const char* trans_b,
              const typename C::non_const_value_type& alpha, const A& a, const B& b,
              const typename C::non_const_value_type& beta, const C& c,
              const GemmOptions& options = {}) {
  return lockstep::gemm(typename C::execution_space(), trans_a, trans_b, alpha, a, b, beta, c,
                        options);
}

}  // namespace lockstep
