#pragma once

// |x|^y = exp(y log |x|). The exponential magnifies the product's error by up to 745, so the
// logarithm and the product are carried as pairs.

#include <lockstep/flow/detail/math/exp.hpp>
#include <lockstep/flow/detail/math/log.hpp>

namespace lockstep::detail::math {

/// What a negative base sets in the bits of |x|^y: the sign, nothing, or a NaN.
template <class Real>
LOCKSTEP_INLINE Bits<Real> negative_base_bits(Real x, Real y) {
  using F = Format<Real>;
  const Real shift = Real::blend(is_within(y, F::integers), F::integers, 0);
  const Real shifted = abs(y) + shift;
  const Real sign = from_bits<Real>(to_bits(x) & (to_bits(shifted) << F::sign_position));
  const Real if_integer = Real::blend(is_within(y, 2 * F::integers), sign, 0);
  const Real otherwise = Real::blend(x < 0 && is_within(x, F::infinity), F::not_a_number, 0);
  return to_bits(Real::blend(shifted - shift == abs(y), if_integer, otherwise));
}

template <class Real>
LOCKSTEP_INLINE Real pow(Real x, Real y) {
  // This even integer acts as infinity does, but leaves the logarithm of one at zero.
  y = clamp(y, 0x1p64);
  const Pair<Real> logarithm = long_log(abs(x));
  const Real high = rounded(y, logarithm.high);
  const Real low = mul_add(y, logarithm.low, residual(y, logarithm.high, -high));
  const Real size = exp_of_pair<Real>(
      {clamp(high, exp_limit<Real>), Real::blend(abs(high) > exp_limit<Real>, 0, low)});
  const Real result = from_bits<Real>(to_bits(size) | negative_base_bits(x, y));
  return Real::blend(x == 1 || y == 0, 1, result);
}

}  // namespace lockstep::detail::math
