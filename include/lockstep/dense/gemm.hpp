#pragma once

#include <type_traits>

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
template <detail::ExecutionSpace Space, detail::AnyView A, detail::AnyView B, detail::AnyView C>
GemmInfo gemm(const Space& space, const char* trans_a, const char* trans_b,
              const typename C::non_const_value_type& alpha, const A& a, const B& b,
              const typename C::non_const_value_type& beta, const C& c,
              const GemmOptions& options = {}) {
  using namespace detail;
  using T = ScalarOf<C>;
  static_assert(rank_of<A> == 2 && rank_of<B> == 2 && rank_of<C> == 2,
                "lockstep::gemm: A, B and C must be Views of rank 2");
  static_assert(std::is_same_v<ScalarOf<A>, T> && std::is_same_v<ScalarOf<B>, T>,
                "lockstep::gemm: A, B and C must have the same scalar type");
  static_assert(is_writable<C>, "lockstep::gemm: C must not be a View of const");
  static_assert(can_access<Space, A> && can_access<Space, B> && can_access<Space, C>,
                "lockstep::gemm: the execution space must be able to access A, B and C");

  const GemmCall<T> call{trans_a,
                         trans_b,
                         scalar_for<C>(alpha),
                         matrix_of<const T>(a),
                         matrix_of<const T>(b),
                         scalar_for<C>(beta),
                         matrix_of<T>(c)};
  return dispatch_gemm(space, call, options).info;
}

/// The same, on the default instance of C's execution space.
template <detail::AnyView A, detail::AnyView B, detail::AnyView C>
GemmInfo gemm(const char* trans_a, const char* trans_b,
              const typename C::non_const_value_type& alpha, const A& a, const B& b,
              const typename C::non_const_value_type& beta, const C& c,
              const GemmOptions& options = {}) {
  return lockstep::gemm(typename C::execution_space(), trans_a, trans_b, alpha, a, b, beta, c,
                        options);
}

}  // namespace lockstep
