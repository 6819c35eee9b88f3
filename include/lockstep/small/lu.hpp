#pragma once

// LU with partial pivoting, inside the caller's own kernel. A status is 0, or the first column
// whose pivot is zero or not finite, counted from 1. It is n + 1 if only the solution or inverse is
// not finite.

#include <lockstep/small/detail/arguments.hpp>
#include <lockstep/small/detail/lu.hpp>

namespace lockstep {
namespace detail::small {

template <class A, class Pivots, class Matrix, class Ints>
LOCKSTEP_INLINE void check_pivots(const Matrix& a, const Ints& pivots) {
  static_assert(holds_ints_for<A, Pivots>,
                "lockstep: pivots must be int, or lockstep::Like<Real, int> in lanes");
  require(has_room(pivots, a.rows < a.cols ? a.rows : a.cols),
          "lockstep: pivots must be a vector with an entry for each row of U");
}

template <class Workers, class A, class Pivots>
LOCKSTEP_WHOLE auto checked_getrf(const Workers& workers, A& a, Pivots& pivots) {
  check_pivots<A, Pivots>(to_write(workers, a), to_write(workers, pivots));
  return getrf(workers, to_write(workers, a), to_write(workers, pivots));
}

template <char Trans, class Workers, class A, class Pivots, class B>
LOCKSTEP_WHOLE auto checked_getrs(const Workers& workers, const A& a, const Pivots& pivots, B& b) {
  static_assert(is_one_of<Trans, 'N', 'T', 'C'>, "lockstep: getrs takes 'N', 'T' or 'C'");
  const auto factors = to_read(workers, a);
  check_system<A, B>(factors, to_write(workers, b));
  check_pivots<A, Pivots>(factors, to_read(workers, pivots));
  const auto status = status_of_diagonal(factors);
  constexpr Op op = Trans == 'N'   ? Op::none
                    : Trans == 'T' ? Op::transpose
                                   : Op::conjugate_transpose;
  getrs(workers, op, factors, to_read(workers, pivots), to_write(workers, b));
  return with_result(workers, status, to_write(workers, b));
}

template <class Workers, class A, class B, class... Pivots>
LOCKSTEP_WHOLE auto checked_gesv(const Workers& workers, A& a, B& b, Pivots&... pivots) {
  const auto matrix = to_write(workers, a);
  check_system<A, B>(matrix, to_write(workers, b));
  (check_pivots<A, Pivots>(matrix, to_write(workers, pivots)), ...);
  const auto x = to_write(workers, b);
  return with_result(workers, gesv(workers, matrix, x, to_write(workers, pivots)...), x);
}

template <class Workers, class A, class Pivots>
LOCKSTEP_WHOLE auto checked_inverse(const Workers& workers, A& a, Pivots& pivots) {
  const auto matrix = to_write(workers, a);
  check_square<A>(matrix);
  check_pivots<A, Pivots>(matrix, to_write(workers, pivots));
  return with_result(workers, invert(workers, matrix, to_write(workers, pivots)), matrix);
}

template <class Workers, class A, class Work>
LOCKSTEP_WHOLE EntryOf<A> checked_determinant(const Workers& workers, const A& a, Work& work) {
  check_square<A>(to_read(workers, a));
  const NumberOf<A> value = determinant(workers, copied<most_unrolled>(workers, a, work));
  if constexpr (is_complex<NumberOf<A>>) return EntryOf<A>(value.re, value.im);
  if constexpr (!is_complex<NumberOf<A>>) return value;
}

}  // namespace detail::small

/// Overwrites the m x n matrix A with L and U, as lockstep::getrf does.
template <class A, class Pivots>
LOCKSTEP_INLINE auto getrf_in_thread(A&& a, Pivots&& pivots) {
  return detail::small::checked_getrf(detail::small::Alone{}, a, pivots);
}
template <class Team, class A, class Pivots>
LOCKSTEP_INLINE int getrf_in_team(const Team& team, A&& a, Pivots&& pivots) {
  return detail::small::checked_getrf(detail::small::gathered(team), a, pivots);
}

/// Overwrites B with the X of op(A) * X = B, given what getrf has made of A.
template <char Trans = 'N', class A, class Pivots, class B>
LOCKSTEP_INLINE auto getrs_in_thread(const A& a, const Pivots& pivots, B&& b) {
  return detail::small::checked_getrs<Trans>(detail::small::Alone{}, a, pivots, b);
}
template <char Trans = 'N', class Team, class A, class Pivots, class B>
LOCKSTEP_INLINE int getrs_in_team(const Team& team, const A& a, const Pivots& pivots, B&& b) {
  return detail::small::checked_getrs<Trans>(detail::small::gathered(team), a, pivots, b);
}

/// getrf and then getrs. The pivots may be left out, if the factors are not wanted.
template <class A, class B, class... Pivots>
  requires(sizeof...(Pivots) <= 1)
LOCKSTEP_INLINE auto gesv_in_thread(A&& a, B&& b, Pivots&&... pivots) {
  return detail::small::checked_gesv(detail::small::Alone{}, a, b, pivots...);
}
template <class Team, class A, class B, class... Pivots>
  requires(sizeof...(Pivots) <= 1)
LOCKSTEP_INLINE int gesv_in_team(const Team& team, A&& a, B&& b, Pivots&&... pivots) {
  return detail::small::checked_gesv(detail::small::gathered(team), a, b, pivots...);
}

/// Overwrites A with its inverse. `work` takes an int for each row.
template <class A, class Work>
LOCKSTEP_INLINE auto inverse_in_thread(A&& a, Work&& work) {
  return detail::small::checked_inverse(detail::small::Alone{}, a, work);
}
template <class A>
LOCKSTEP_INLINE auto inverse_in_thread(A&& a) {
  using namespace detail::small;
  IntOf<NumberOf<A>> work[Room<A>::rows];
  return lockstep::inverse_in_thread(a, work);
}
template <class Team, class A, class Work>
LOCKSTEP_INLINE int inverse_in_team(const Team& team, A&& a, Work&& work) {
  return detail::small::checked_inverse(detail::small::gathered(team), a, work);
}

/// Returns the determinant, and leaves A as it is. `work` is a matrix of A's size, or A itself.
template <class A, class Work>
LOCKSTEP_INLINE auto determinant_in_thread(const A& a, Work&& work) {
  return detail::small::checked_determinant(detail::small::Alone{}, a, work);
}
template <class A>
LOCKSTEP_INLINE auto determinant_in_thread(const A& a) {
  using namespace detail::small;
  EntryOf<A> work[Room<A>::rows][Room<A>::cols];
  return lockstep::determinant_in_thread(a, work);
}
template <class Team, class A, class Work>
LOCKSTEP_INLINE auto determinant_in_team(const Team& team, const A& a, Work&& work) {
  return detail::small::checked_determinant(detail::small::gathered(team), a, work);
}

}  // namespace lockstep
