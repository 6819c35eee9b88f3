#pragma once

#include <lockstep/small/detail/arguments.hpp>
#include <lockstep/small/detail/eigen.hpp>

namespace lockstep {
namespace detail::small {

template <char Jobz, char Uplo, class Workers, class A, class Values, class Work>
LOCKSTEP_WHOLE auto checked_syev(const Workers& workers, A& a, Values& values, Work& work) {
  static_assert(is_one_of<Jobz, 'V', 'N'> && is_one_of<Uplo, 'L', 'U'>,
                "lockstep: the letters of a syev are V or N, and L or U");
  static_assert(is_real<A>, "lockstep: syev takes real matrices");
  const auto matrix = to_write<order_of_long_code>(workers, a);
  const auto w = to_write<decltype(matrix)::most_rows>(workers, values);
  check_system<A, Values>(matrix, w);
  require(w.cols == 1, "lockstep: the eigenvalues must be a vector");
  return syev(
      workers, Jobz == 'V', Uplo == 'L', matrix, w,
      work_for<A>(workers, work, 3 * matrix.rows, "lockstep: syev needs 3 n numbers of work"));
}

}  // namespace detail::small

/// The eigenvalues of a real symmetric matrix in ascending order, inside the caller's own kernel.
/// One triangle of A is read, and all of A is overwritten: for 'V' with the eigenvectors, as its
/// columns. `work` takes 3 n numbers. Returns 1 if A or a result is not finite, 2 if the iteration
/// did not converge, and otherwise 0.
template <char Jobz = 'V', char Uplo = 'L', class A, class Values, class Work>
LOCKSTEP_INLINE auto syev_in_thread(A&& a, Values&& values, Work&& work) {
  return detail::small::checked_syev<Jobz, Uplo>(detail::small::Alone{}, a, values, work);
}
template <char Jobz = 'V', char Uplo = 'L', class A, class Values>
LOCKSTEP_INLINE auto syev_in_thread(A&& a, Values&& values) {
  using namespace detail::small;
  EntryOf<A> work[3 * Room<A>::rows];
  return lockstep::syev_in_thread<Jobz, Uplo>(a, values, work);
}
template <char Jobz = 'V', char Uplo = 'L', class Team, class A, class Values, class Work>
LOCKSTEP_INLINE int syev_in_team(const Team& team, A&& a, Values&& values, Work&& work) {
  return detail::small::checked_syev<Jobz, Uplo>(detail::small::gathered(team), a, values, work);
}

}  // namespace lockstep
