#pragma once

// Singular values of real m x n matrices, inside the caller's own kernel. There are k = min(m, n)
// of them, in descending order. A is left as it is, and the status is as for syev.

#include <lockstep/small/detail/arguments.hpp>
#include <lockstep/small/detail/svd.hpp>

namespace lockstep {
namespace detail::small {

/// Tells `decompose` as a type whether A is wide, and compiles only what A's own type allows.
template <class A, class Matrix, class Decompose>
LOCKSTEP_FLAT auto by_shape(const Matrix& a, const Decompose& decompose) {
  if constexpr (fixed_rows<A> > 0 && fixed_cols<A> > 0) {
    return decompose(std::bool_constant<(fixed_rows<A> < fixed_cols<A>)>{});
  } else {
    return a.rows < a.cols ? decompose(std::true_type{}) : decompose(std::false_type{});
  }
}

template <class Workers, class A, class U, class Values, class Vt>
LOCKSTEP_WHOLE auto checked_svd(const Workers& workers, const A& a, U& u, Values& values, Vt& vt) {
  static_assert(is_real<A> && have_same_numbers<A, U, Values, Vt>,
                "lockstep: the arguments of an svd must hold one real type");
  const auto matrix = to_read<order_of_long_code>(workers, a);
  const auto left = to_write<order_of_long_code>(workers, u);
  const auto right = to_write<order_of_long_code>(workers, vt).transposed();
  const auto s = to_write<order_of_long_code>(workers, values);
  const int k = matrix.rows < matrix.cols ? matrix.rows : matrix.cols;
  require(left.rows == matrix.rows && left.cols == k && s.rows == k && s.cols == 1 &&
              right.rows == matrix.cols && right.cols == k,
          "lockstep: U, s and Vt of an svd must be m x k, k and k x n, for k = min(m, n)");
  return by_shape<A>(matrix, [&]<bool IsWide>(std::bool_constant<IsWide>) {
    if constexpr (IsWide) return svd(workers, copy(workers, right, matrix.transposed()), s, left);
    if constexpr (!IsWide) return svd(workers, copy(workers, left, matrix), s, right);
  });
}

template <class Workers, class A, class Values, class Work>
LOCKSTEP_WHOLE auto checked_singular_values(const Workers& workers, const A& a, Values& values,
                                            Work& work) {
  static_assert(is_real<A> && have_same_numbers<A, Values>,
                "lockstep: the arguments of an svd must hold one real type");
  const auto matrix = copied<order_of_long_code>(workers, a, work);
  const auto s = to_write<order_of_long_code>(workers, values);
  require(s.rows == (matrix.rows < matrix.cols ? matrix.rows : matrix.cols) && s.cols == 1,
          "lockstep: s of an svd must be a vector of min(m, n) entries");
  return by_shape<A>(matrix, [&]<bool IsWide>(std::bool_constant<IsWide>) {
    const auto tall = transposed_if<IsWide>(matrix);
    return svd(workers, tall, s, tall.leading(0, tall.cols));
  });
}

}  // namespace detail::small

/// A = U * diag(s) * Vt, where U is m x k and Vt is k x n. Both are orthonormal at any rank.
template <class A, class U, class Values, class Vt>
LOCKSTEP_INLINE auto svd_in_thread(const A& a, U&& u, Values&& s, Vt&& vt) {
  return detail::small::checked_svd(detail::small::Alone{}, a, u, s, vt);
}
template <class Team, class A, class U, class Values, class Vt>
LOCKSTEP_INLINE int svd_in_team(const Team& team, const A& a, U&& u, Values&& s, Vt&& vt) {
  return detail::small::checked_svd(detail::small::gathered(team), a, u, s, vt);
}

/// Only the values. `work` is a matrix of A's size, or A itself.
template <class A, class Values, class Work>
LOCKSTEP_INLINE auto svd_in_thread(const A& a, Values&& s, Work&& work) {
  return detail::small::checked_singular_values(detail::small::Alone{}, a, s, work);
}
template <class A, class Values>
LOCKSTEP_INLINE auto svd_in_thread(const A& a, Values&& s) {
  using namespace detail::small;
  EntryOf<A> work[Room<A>::rows][Room<A>::cols];
  return lockstep::svd_in_thread(a, s, work);
}
template <class Team, class A, class Values, class Work>
LOCKSTEP_INLINE int svd_in_team(const Team& team, const A& a, Values&& s, Work&& work) {
  return detail::small::checked_singular_values(detail::small::gathered(team), a, s, work);
}

/// A = R * S, where R is orthogonal and S is symmetric with no negative eigenvalue. A is square,
/// and its order is static. R has the sign of A's determinant, so it is a rotation if that is
/// positive.
template <class A, class R, class S>
LOCKSTEP_WHOLE auto polar_in_thread(const A& a, R&& r, S&& s) {
  using namespace detail::small;
  static_assert(fixed_rows<A> > 0 && fixed_rows<A> == fixed_cols<A> && is_real<A>,
                "lockstep::polar_in_thread: A must be real and square, with static extents");
  const auto matrix = to_read(Alone{}, a);
  const auto rotation = to_write(Alone{}, r);
  const auto stretch = to_write(Alone{}, s);
  check_system<A, R>(rotation, matrix);
  check_system<A, S>(stretch, matrix);
  return polar<fixed_rows<A>>(matrix, rotation, stretch);
}

}  // namespace lockstep
