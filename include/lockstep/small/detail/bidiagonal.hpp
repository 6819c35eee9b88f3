#pragma once

// The singular value decomposition of Golub and Kahan: reflections to a bidiagonal matrix, and then
// implicit QR steps. It needs a quarter of the work of Jacobi's method, but is all in sequence.

#include <lockstep/small/detail/householder.hpp>
#include <lockstep/small/detail/rotation.hpp>

namespace lockstep::detail::small {

/// The superdiagonal is on the thread's stack.
inline constexpr int most_bidiagonal_order = 64;

/// Leaves the diagonals in `d` and `e`. If V has rows, it and U become the reflectors' products.
template <class U, class Diagonal, class V, class Real>
LOCKSTEP_FLAT void bidiagonalise(const U& u, const Diagonal& d, Real* e, const V& v) {
  const auto right = U{&u(0, 1), u.rows, u.cols - 1, u.row_step, u.col_step}.transposed();
  const auto reduce = [](const auto& a, int k) {
    const Real tau = make_reflector(Alone{}, a.column(k), k);
    reflect_columns(Alone{}, tau, k, a.column(k), a, a.across().from(k + 1));
    const Real beta = a(k, k);
    a(k, k) = tau;
    return beta;
  };
  ascend(u.across(), [&](int k) {
    d(k) = reduce(u, k);
    e[k] = k + 1 < u.cols ? reduce(right, k) : 0;
  });
  if (v.rows == 0) return;
  descend(u.across(), [&](int k) {
    if (k + 1 < u.cols) {
      reflect_columns(Alone{}, right(k, k), k + 1, u.row(k), v, v.across().from(k + 1));
    }
    const Real tau = u(k, k);
    ascend(u.across().from(k + 1), [&](int j) { u(k, j) = 0; });
    reflect_columns(Alone{}, tau, k, u.column(k), u, u.across().from(k + 1));
    ascend(u.down().from(k), [&](int i) { u(i, k) = i == k ? 1 - tau : -tau * u(i, k); });
  });
}

/// The rotation that takes (x, y) to (length, 0). It sets x to that length.
template <class Real>
LOCKSTEP_INLINE Rotation<Real> rotation_onto(Real& x, Real y) {
  const Real square = x * x + y * y;
  if (!(square > smallest_normal<Real> / epsilon<Real>)) return {1, 0};
  const Real reciprocal = reciprocal_root_of(square);
  const Rotation<Real> turn{x * reciprocal, -y * reciprocal};
  x = square * reciprocal;
  return turn;
}

/// One QR step on the rows from `first` to `last`, with a shift from the last two.
template <class U, class Diagonal, class V, class Real>
LOCKSTEP_FLAT void chase_bidiagonal(const U& u, const Diagonal& d, Real* e, const V& v, int first,
                                    int last) {
  const Real above = last - 1 > first ? e[last - 2] : 0;
  const Real corner = d(last) * d(last) + e[last - 1] * e[last - 1];
  const Real coupling = d(last - 1) * e[last - 1];
  const Real half_gap = (d(last - 1) * d(last - 1) + above * above - corner) / 2;
  const Real ratio = half_gap / coupling;
  const Real shift = corner - coupling / (ratio + signed_like(root_of(1 + ratio * ratio), ratio));
  Real head = d(first) - shift / d(first);
  Real bulge = e[first];
  for (int i = first; i < last; ++i) {
    const Rotation<Real> right = rotation_onto(head, bulge);
    if (i > first) e[i - 1] = head;
    Real block[2][2] = {{d(i), e[i]}, {0, d(i + 1)}};
    right(block[0][0], block[0][1]);
    right(block[1][0], block[1][1]);
    const Rotation<Real> left = rotation_onto(block[0][0], block[1][0]);
    left(block[0][1], block[1][1]);
    d(i) = block[0][0];
    d(i + 1) = block[1][1];
    head = block[0][1];
    bulge = 0;
    if (i + 1 < last) left(bulge, e[i + 1]);
    rotate_columns(v, i, i + 1, right);
    rotate_columns(u, i, i + 1, left);
  }
  e[last - 1] = head;
}

/// Replaces a tall matrix near 1 by its U, and an identity by V, which may have no rows. The values
/// are in no order. Returns whether it did not converge.
template <class U, class Values, class V>
LOCKSTEP_FLAT bool svd_by_reflections(const U& tall, const Values& d, const V& v) {
  using Real = typename U::Number;
  Real e[most_bidiagonal_order];
  bidiagonalise(tall, d, e, v);
  const U u = tall.leading(v.rows > 0 ? tall.rows : 0, tall.cols);
  const Real negligible = epsilon<Real> / 2 * greatest_size<Real>(u.across(), [&](int i) {
                            return size_of(d(i)) + size_of(e[i]);
                          });
  const auto counts = [&](Real x) { return size_of(x) > negligible; };

  int steps_left = 30 * u.cols;
  for (int last = u.cols - 1; last > 0 && steps_left > 0;) {
    int first = last;
    while (first > 0 && counts(e[first - 1]) && counts(d(first - 1))) --first;
    if (first > 0) {
      // Beside a zero on the diagonal, the rows below can take up the entry.
      Real bulge = e[first - 1];
      e[first - 1] = 0;
      for (int i = first; i <= last && counts(bulge); ++i) {
        const Rotation<Real> turn = rotation_onto(d(i), bulge);
        bulge = 0;
        turn(e[i], bulge);
        rotate_columns(u, i, first - 1, turn);
      }
    }
    if (first == last) {
      --last;
    } else {
      chase_bidiagonal(u, d, e, v, first, last);
      --steps_left;
    }
  }
  ascend(u.across(), [&](int j) {
    if (d(j) < 0) ascend(v.down(), [&](int i) { v(i, j) = -v(i, j); });
    d(j) = size_of(d(j));
  });
  return steps_left == 0;
}

}  // namespace lockstep::detail::small
