#pragma once

// C = alpha * op(A) * op(B) + beta * C and y = alpha * op(A) * x + beta * y, inside the caller's
// own kernel. docs/guides/small.md says what the arguments of all such calls may be.
//
// op is 'N', 'T' or 'C'. The result shares no element with the other operands. With beta = 0 it is
// not read, and with alpha = 0 they are not.

#include <lockstep/small/detail/arguments.hpp>
#include <lockstep/small/detail/products.hpp>

namespace lockstep {
namespace detail::small {

template <char TransA, char TransB, class Workers, class A, class B, class C>
LOCKSTEP_WHOLE void checked_gemm(const Workers& workers, const EntryOf<C>& alpha, const A& a,
                                 const B& b, const EntryOf<C>& beta, C& c) {
  static_assert(is_one_of<TransA, 'N', 'T', 'C'> && is_one_of<TransB, 'N', 'T', 'C'>,
                "lockstep: the operations of a gemm in a kernel must be 'N', 'T' or 'C'");
  static_assert(have_same_numbers<A, B, C>,
                "lockstep: A, B and C of a gemm in a kernel must have the same scalar type");
  static_assert(
      may_agree<fixed_rows<A, TransA>, fixed_rows<C>> &&
          may_agree<fixed_cols<A, TransA>, fixed_rows<B, TransB>> &&
          may_agree<fixed_cols<B, TransB>, fixed_cols<C>>,
      "lockstep: the static extents of a gemm in a kernel must be m x k, k x n and m x n");
  const auto left = transposed_if < TransA != 'N' > (to_read(workers, a));
  const auto right = transposed_if < TransB != 'N' > (to_read(workers, b));
  const auto result = to_write(workers, c);
  require(left.rows == result.rows && left.cols == right.rows && right.cols == result.cols,
          "lockstep: op(A), op(B) and C of a gemm in a kernel must be m x k, k x n and m x n");
  if constexpr (decltype(result)::by_rows || FormOf<C>::rank == 1) {
    multiply(workers, number_for<C>(alpha), left, TransA == 'C', right, TransB == 'C',
             number_for<C>(beta), result);
  } else {
    multiply(workers, number_for<C>(alpha), right.transposed(), TransB == 'C', left.transposed(),
             TransA == 'C', number_for<C>(beta), result.transposed());
  }
}

}  // namespace detail::small

/// The calling thread does all of it.
template <char TransA = 'N', char TransB = 'N', class A, class B, class C>
LOCKSTEP_INLINE void gemm_in_thread(const detail::small::EntryOf<C>& alpha, const A& a, const B& b,
                                    const detail::small::EntryOf<C>& beta, C&& c) {
  detail::small::checked_gemm<TransA, TransB>(detail::small::Alone{}, alpha, a, b, beta, c);
}

/// All threads and vector lanes of the team call it with the same arguments, and share the work.
/// It has no barrier: call team.team_barrier() between it and another use of what it writes.
template <char TransA = 'N', char TransB = 'N', class Team, class A, class B, class C>
LOCKSTEP_INLINE void gemm_in_team(const Team& team, const detail::small::EntryOf<C>& alpha,
                                  const A& a, const B& b, const detail::small::EntryOf<C>& beta,
                                  C&& c) {
  detail::small::checked_gemm<TransA, TransB>(detail::small::WholeTeam<Team>{team}, alpha, a, b,
                                              beta, c);
}

template <char Trans = 'N', class A, class X, class Y>
LOCKSTEP_INLINE void gemv_in_thread(const detail::small::EntryOf<Y>& alpha, const A& a, const X& x,
                                    const detail::small::EntryOf<Y>& beta, Y&& y) {
  lockstep::gemm_in_thread<Trans>(alpha, a, x, beta, y);
}

/// It has no barrier either.
template <char Trans = 'N', class Team, class A, class X, class Y>
LOCKSTEP_INLINE void gemv_in_team(const Team& team, const detail::small::EntryOf<Y>& alpha,
                                  const A& a, const X& x, const detail::small::EntryOf<Y>& beta,
                                  Y&& y) {
  lockstep::gemm_in_team<Trans>(team, alpha, a, x, beta, y);
}

}  // namespace lockstep
