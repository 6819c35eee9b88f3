#pragma once

#include <lockstep/flow/detail/math/exp.hpp>
#include <lockstep/flow/detail/math/log.hpp>

namespace lockstep::detail::math {

/// A step of Newton's method restores the digits that the exponential magnifies away.
template <class Real>
LOCKSTEP_INLINE Real cbrt(Real x) {
  const Real a = size_of(x);
  const Real guess = math::exp(math::log(a) * Real(1.0 / 3));
  const Real root = mul_add(a / (guess * guess) - guess, 1.0 / 3, guess);
  return Real::blend(a > 0 && is_within(a, Format<Real>::infinity), copy_sign(root, x), x);
}

/// Powers of two keep the squares in range.
template <class Real>
LOCKSTEP_INLINE Real hypot(Real x, Real y) {
  using Scalar = typename Real::Scalar;
  constexpr Scalar limit = is_double<Real> ? 0x1p450 : 0x1p50;
  constexpr Scalar step = is_double<Real> ? 0x1p700 : 0x1p90;
  const Real sum = size_of(x) + size_of(y);
  const Real scale = Real::blend(sum > limit, 1 / step, Real::blend(sum < 1 / limit, step, 1));
  const Real back = Real::blend(sum > limit, step, Real::blend(sum < 1 / limit, 1 / step, 1));
  const Real a = x * scale;
  const Real b = y * scale;
  // By their bits, as GCC 13 concludes from a sum that is NaN that neither is infinite.
  const Real infinity = Format<Real>::infinity;
  const auto is_far =
      to_bits(size_of(x)) == to_bits(infinity) || to_bits(size_of(y)) == to_bits(infinity);
  return Real::blend(is_far, infinity, Arithmetic<Real>::sqrt(mul_add(a, a, b * b)) * back);
}

}  // namespace lockstep::detail::math
