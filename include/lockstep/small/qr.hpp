#pragma once

// QR and least squares of real m x n matrices, inside the caller's own kernel.

#include <lockstep/small/detail/arguments.hpp>
#include <lockstep/small/detail/qr.hpp>

namespace lockstep {
namespace detail::small {

template <class A, class Tau, class Matrix, class Vector>
LOCKSTEP_INLINE void check_tau(const Matrix& a, const Vector& tau) {
  static_assert(is_real<A> && have_same_numbers<A, Tau>,
                "lockstep: A and tau of a geqrf must hold one real type");
  require(has_room(tau, a.rows < a.cols ? a.rows : a.cols),
          "lockstep: tau must be a vector with an entry for each row of R");
}

template <class Workers, class A, class Tau>
LOCKSTEP_WHOLE auto checked_geqrf(const Workers& workers, A& a, Tau& tau) {
  check_tau<A, Tau>(to_write(workers, a), to_write(workers, tau));
  return geqrf(workers, to_write(workers, a), to_write(workers, tau));
}

template <class Workers, class A, class Tau, class Columns, class Work>
LOCKSTEP_WHOLE auto checked_geqp3(const Workers& workers, A& a, Tau& tau, Columns& columns,
                                  Work& work) {
  static_assert(holds_ints_for<A, Columns>,
                "lockstep: columns must be int, or lockstep::Like<Real, int> in lanes");
  const auto matrix = to_write<order_of_long_code>(workers, a);
  const auto origins = to_write(workers, columns);
  check_tau<A, Tau>(matrix, to_write(workers, tau));
  require(has_room(origins, matrix.cols), "lockstep: columns must be a vector of n entries");
  return geqp3(workers, matrix, to_write(workers, tau), origins.leading(matrix.cols, 1),
               work_for<A>(workers, work, matrix.cols, "lockstep: geqrf needs n numbers of work"));
}

template <class Workers, class A, class B, class Work>
LOCKSTEP_WHOLE auto checked_gels(const Workers& workers, A& a, B& b, Work& work, double tolerance) {
  static_assert(is_real<A> && have_same_numbers<A, B>,
                "lockstep: A and B of a gels must hold one real type");
  const auto matrix = to_write<order_of_long_code>(workers, a);
  const auto x = to_write<order_of_long_code>(workers, b);
  require(x.rows == (matrix.rows > matrix.cols ? matrix.rows : matrix.cols),
          "lockstep: B of a gels needs as many rows as A has rows or columns, whichever is more");
  require(tolerance < 1, "lockstep: the tolerance of a gels must be below 1");
  return gels(
      workers, matrix, x,
      work_for<A>(workers, work, 2 * matrix.cols, "lockstep: gels needs 2 n numbers of work"),
      tolerance);
}

}  // namespace detail::small

/// Overwrites A with R and the reflectors of Q, in LAPACK's format. Returns 0, or the first column
/// of R that is not finite, counted from 1.
template <class A, class Tau>
LOCKSTEP_INLINE auto geqrf_in_thread(A&& a, Tau&& tau) {
  return detail::small::checked_geqrf(detail::small::Alone{}, a, tau);
}
template <class Team, class A, class Tau>
LOCKSTEP_INLINE int geqrf_in_team(const Team& team, A&& a, Tau&& tau) {
  return detail::small::checked_geqrf(detail::small::gathered(team), a, tau);
}

/// The same with column pivoting, as in LAPACK's geqp3: column j of Q * R is column columns(j) - 1
/// of A. `work` takes n numbers.
template <class A, class Tau, class Columns, class Work>
LOCKSTEP_INLINE auto geqrf_in_thread(A&& a, Tau&& tau, Columns&& columns, Work&& work) {
  return detail::small::checked_geqp3(detail::small::Alone{}, a, tau, columns, work);
}
template <class A, class Tau, class Columns>
LOCKSTEP_INLINE auto geqrf_in_thread(A&& a, Tau&& tau, Columns&& columns) {
  using namespace detail::small;
  EntryOf<A> work[Room<A>::cols];
  return lockstep::geqrf_in_thread(a, tau, columns, work);
}
template <class Team, class A, class Tau, class Columns, class Work>
LOCKSTEP_INLINE int geqrf_in_team(const Team& team, A&& a, Tau&& tau, Columns&& columns,
                                  Work&& work) {
  return detail::small::checked_geqp3(detail::small::gathered(team), a, tau, columns, work);
}

/// What gels returns: a `status` and the `rank`.
using detail::small::LeastSquares;  // NOLINT(misc-unused-using-decls)

/// Overwrites the first n rows of B with the shortest X of those that minimise |A * X - B|, at any
/// rank. B has max(m, n) rows, of which the first m are read. A is overwritten, and `work` takes 2
/// n numbers. Directions in which A is weaker than `tolerance` times its norm count as null. A
/// negative tolerance stands for that of rounding.
template <class A, class B, class Work>
  requires(!std::is_arithmetic_v<std::remove_cvref_t<Work>>)
LOCKSTEP_INLINE auto gels_in_thread(A&& a, B&& b, Work&& work, double tolerance = -1) {
  return detail::small::checked_gels(detail::small::Alone{}, a, b, work, tolerance);
}
template <class A, class B>
LOCKSTEP_INLINE auto gels_in_thread(A&& a, B&& b, double tolerance = -1) {
  using namespace detail::small;
  EntryOf<A> work[2 * Room<A>::cols];
  return lockstep::gels_in_thread(a, b, work, tolerance);
}
template <class Team, class A, class B, class Work>
LOCKSTEP_INLINE LeastSquares<int> gels_in_team(const Team& team, A&& a, B&& b, Work&& work,
                                               double tolerance = -1) {
  return detail::small::checked_gels(detail::small::gathered(team), a, b, work, tolerance);
}

}  // namespace lockstep
