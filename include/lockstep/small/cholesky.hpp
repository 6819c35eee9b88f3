#pragma once

// Symmetric or Hermitian positive definite systems, inside the caller's own kernel. Only the lower
// ('L') or upper ('U') triangle is read or written.

#include <lockstep/small/detail/arguments.hpp>
#include <lockstep/small/detail/cholesky.hpp>

namespace lockstep {
namespace detail::small {

template <char Uplo, class Workers, class A>
LOCKSTEP_WHOLE auto checked_potrf(const Workers& workers, A& a) {
  static_assert(is_one_of<Uplo, 'L', 'U'>, "lockstep: potrf takes 'L' or 'U'");
  check_square<A>(to_write(workers, a));
  return potrf(workers, transposed_if < Uplo == 'U' > (to_write(workers, a)));
}

template <char Uplo, class Workers, class A, class B>
LOCKSTEP_WHOLE auto checked_potrs(const Workers& workers, const A& a, B& b) {
  static_assert(is_one_of<Uplo, 'L', 'U'>, "lockstep: potrs takes 'L' or 'U'");
  const auto lower = transposed_if < Uplo == 'U' > (to_read(workers, a));
  check_system<A, B>(lower, to_write(workers, b));
  const auto status = status_of_diagonal(lower);
  potrs(workers, lower, Uplo == 'U', to_write(workers, b));
  return with_result(workers, status, to_write(workers, b));
}

}  // namespace detail::small

/// Overwrites the triangle with the L of A = L * L^H, or the U of A = U^H * U. Returns 0, or the
/// order of the first leading minor that is not positive definite.
template <char Uplo = 'L', class A>
LOCKSTEP_INLINE auto potrf_in_thread(A&& a) {
  return detail::small::checked_potrf<Uplo>(detail::small::Alone{}, a);
}
template <char Uplo = 'L', class Team, class A>
LOCKSTEP_INLINE int potrf_in_team(const Team& team, A&& a) {
  return detail::small::checked_potrf<Uplo>(detail::small::gathered(team), a);
}

/// Overwrites B with the X of A * X = B, given what potrf has made of A. The status is as for trsm.
template <char Uplo = 'L', class A, class B>
LOCKSTEP_INLINE auto potrs_in_thread(const A& a, B&& b) {
  return detail::small::checked_potrs<Uplo>(detail::small::Alone{}, a, b);
}
template <char Uplo = 'L', class Team, class A, class B>
LOCKSTEP_INLINE int potrs_in_team(const Team& team, const A& a, B&& b) {
  return detail::small::checked_potrs<Uplo>(detail::small::gathered(team), a, b);
}

}  // namespace lockstep
