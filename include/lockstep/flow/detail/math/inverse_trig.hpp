#pragma once

// A point's angle is n pi / 4 +- atan(t), with |t| <= tan(pi / 8).

#include <numbers>

#include <lockstep/flow/detail/math/fits.hpp>

namespace lockstep::detail::math {

/// The angle of (x, y), for finite y >= 0 and x that are not both zero, and whose sum is finite.
template <class Real>
LOCKSTEP_INLINE Real upper_angle(Real y, Real x) {
  const auto is_steep = y > size_of(x);
  const Real small = Real::blend(is_steep, size_of(x), y);
  const Real large = Real::blend(is_steep, y, size_of(x));
  const auto is_diagonal = small > Real(std::numbers::sqrt2 - 1) * large;
  const Real t = Real::blend(is_diagonal, small - large, small) /
                 Real::blend(is_diagonal, small + large, large);
  const Real z = t * t;
  const Real rest = mul_add(t * z, atan_tail(z), t);

  const auto is_left = copy_sign(Real(1), x) < 0;
  const Real right = Real::blend(is_diagonal, 1, Real::blend(is_steep, 2, 0));
  const Real n = Real::blend(is_left, 4 - right, right);
  const Real tail = mul_add(n, is_double<Real> ? 0x1.1a62633145c07p-55 : -0x1.777a5cp-26,
                            Real::blend(is_steep != is_left, -rest, rest));
  return mul_add(n, std::numbers::pi / 4, tail);
}

template <class Real>
LOCKSTEP_INLINE Real atan(Real x) {
  return copy_sign(upper_angle(cap(size_of(x), 0x1p100), Real(1)), x);
}

template <class Real>
LOCKSTEP_INLINE Real atan2(Real y, Real x) {
  using F = Format<Real>;
  const Real sum = size_of(x) + size_of(y);
  const Real scale =
      Real::blend(sum == F::infinity, 0.25, Real::blend(sum < 0x1p-100F, F::integers, 1));
  // An infinity counts as one, and whatever is finite beside it as zero.
  const auto is_far = size_of(x) == F::infinity || size_of(y) == F::infinity;
  const Real across = Real::blend(is_far, size_of(x) == F::infinity, size_of(x) * scale);
  const Real up = Real::blend(is_far, size_of(y) == F::infinity, size_of(y) * scale);
  const Real angle = upper_angle(up, copy_sign(Real::blend(sum == 0, 1, across), x));
  // NOLINTNEXTLINE(misc-redundant-expression)
  return Real::blend(x != x || y != y, x + y, copy_sign(angle, y));
}

template <class Real>
LOCKSTEP_INLINE Real other_leg(Real x) {
  return Arithmetic<Real>::sqrt(fuses<Real> ? mul_add(x, -x, 1) : (1 - x) * (1 + x));
}

template <class Real>
LOCKSTEP_INLINE Real asin(Real x) {
  return copy_sign(upper_angle(size_of(x), size_of(other_leg(x))), x);
}

template <class Real>
LOCKSTEP_INLINE Real acos(Real x) {
  return upper_angle(other_leg(x), x);
}

}  // namespace lockstep::detail::math
