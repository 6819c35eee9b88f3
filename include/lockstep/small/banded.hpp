#pragma once

// Tridiagonal and banded systems with partial pivoting, inside the caller's own kernel. Both
// overwrite the matrix with its U, and B with the solution. The status is as for gesv.

#include <lockstep/small/detail/arguments.hpp>
#include <lockstep/small/detail/banded.hpp>

namespace lockstep {
namespace detail::small {

template <class Workers, class Lower, class Diagonal, class Upper, class B>
LOCKSTEP_WHOLE auto checked_gtsv(const Workers& workers, Lower& lower, Diagonal& diagonal,
                                 Upper& upper, B& b) {
  static_assert(have_same_numbers<Lower, Diagonal, Upper, B>,
                "lockstep: the diagonals and B of a gtsv must hold one type");
  const auto below = to_write(workers, lower);
  const auto on = to_write(workers, diagonal);
  const auto above = to_write(workers, upper);
  const auto x = to_write(workers, b);
  const int beside = on.rows > 0 ? on.rows - 1 : 0;
  require(below.cols == 1 && on.cols == 1 && above.cols == 1 && below.rows == beside &&
              above.rows == beside && x.rows == on.rows,
          "lockstep: for a B of n rows, gtsv needs diagonals of n - 1, n and n - 1 entries");
  return with_result(workers, gtsv(workers, below, on, above, x), x);
}

template <class Workers, class Band, class B>
LOCKSTEP_WHOLE auto checked_gbsv(const Workers& workers, int below, int above, Band& band, B& b) {
  static_assert(have_same_numbers<Band, B>, "lockstep: AB and B of a gbsv must hold one type");
  const auto stored = to_write<0>(workers, band);
  const auto x = to_write<0>(workers, b);
  require(
      below >= 0 && above >= 0 && stored.rows > 2 * Index{below} + above && stored.cols == x.rows,
      "lockstep: for a B of n rows, AB of a gbsv needs 2 kl + ku + 1 rows and n columns");
  return with_result(workers, gbsv(workers, below, above, stored, x), x);
}

}  // namespace detail::small

/// The diagonals have n - 1, n and n - 1 entries: lower(i) is A(i + 1, i), and upper(i) A(i, i +
/// 1).
template <class Lower, class Diagonal, class Upper, class B>
LOCKSTEP_INLINE auto gtsv_in_thread(Lower&& lower, Diagonal&& diagonal, Upper&& upper, B&& b) {
  return detail::small::checked_gtsv(detail::small::Alone{}, lower, diagonal, upper, b);
}
template <class Team, class Lower, class Diagonal, class Upper, class B>
LOCKSTEP_INLINE int gtsv_in_team(const Team& team, Lower&& lower, Diagonal&& diagonal,
                                 Upper&& upper, B&& b) {
  return detail::small::checked_gtsv(detail::small::gathered(team), lower, diagonal, upper, b);
}

/// A has kl diagonals below the main one and ku above. As in LAPACK, A(i, j) is
/// AB(kl + ku + i - j, j), and the first kl rows of AB need no values.
template <class Band, class B>
LOCKSTEP_INLINE auto gbsv_in_thread(int kl, int ku, Band&& ab, B&& b) {
  return detail::small::checked_gbsv(detail::small::Alone{}, kl, ku, ab, b);
}
template <class Team, class Band, class B>
LOCKSTEP_INLINE int gbsv_in_team(const Team& team, int kl, int ku, Band&& ab, B&& b) {
  return detail::small::checked_gbsv(detail::small::gathered(team), kl, ku, ab, b);
}

}  // namespace lockstep
