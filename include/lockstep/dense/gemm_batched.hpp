#pragma once

#include <type_traits>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/batch_sizes.hpp>
#include <lockstep/dense/detail/batched/dispatch.hpp>
#include <lockstep/dense/detail/batched/views.hpp>

namespace lockstep {

/// C(i) = alpha * op(A(i)) * op(B(i)) + beta * C(i) for every i, where op is "N", "T" (transpose)
/// or "C" (conjugate transpose). A, B and C are rank-3 Views of one scalar type, in any layouts,
/// with the batch index first. An A or B of rank 2 is shared by the whole batch.
///
/// With beta = 0, C is not read; with alpha = 0, A and B are not. A wrong argument throws Error and
/// leaves C as it was. The work is queued on `space`, like a Kokkos::parallel_for.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void gemm_batched(const Space& space, const char* trans_a, const char* trans_b,
                  const typename C::non_const_value_type& alpha, const A& a, const B& b,
                  const typename C::non_const_value_type& beta, const C& c,
                  const BatchSizes& sizes = {}) {
  using namespace detail;
  using T = ScalarOf<C>;
  static_assert(has_rank<C, 3>, "lockstep::gemm_batched: C must be a View of rank 3");
  static_assert(has_rank<A, 2, 3> && has_rank<B, 2, 3>,
                "lockstep::gemm_batched: A and B must be Views of rank 3, or of rank 2 if shared");
  static_assert(std::is_same_v<ScalarOf<A>, T> && std::is_same_v<ScalarOf<B>, T>,
                "lockstep::gemm_batched: A, B and C must have the same scalar type");
  static_assert(is_writable<C>, "lockstep::gemm_batched: C must not be a View of const");
  static_assert(can_access<Space, A> && can_access<Space, B> && can_access<Space, C>,
                "lockstep::gemm_batched: the execution space must be able to access A, B and C");

  require_rank<3>(c);
  const auto count = static_cast<Index>(c.extent(0));
  const batched::Call<T> call{trans_a,
                              trans_b,
                              scalar_for<C>(alpha),
                              batched::stored_in<const T>(a, count),
                              batched::stored_in<const T>(b, count),
                              scalar_for<C>(beta),
                              batched::each_of<T>(c),
                              sizes.on<Space>()};
  batched::dispatch(space, call);
}

/// The same, on the default instance of C's execution space.
template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void gemm_batched(const char* trans_a, const char* trans_b,
                  const typename C::non_const_value_type& alpha, const A& a, const B& b,
                  const typename C::non_const_value_type& beta, const C& c,
                  const BatchSizes& sizes = {}) {
  lockstep::gemm_batched(typename C::execution_space(), trans_a, trans_b, alpha, a, b, beta, c,
                         sizes);
}

}  // namespace lockstep
