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
  const Real shifted = size_of(y) + shift;
  const Real sign = from_bits<Real>(to_bits(x) & (to_bits(shifted) << F::sign_position));
  const Real if_integer = Real::blend(is_within(y, 2 * F::integers), sign, 0);
  const Real otherwise = Real::blend(x < 0 && is_within(x, F::infinity), F::not_a_number, 0);
  return to_bits(Real::blend(shifted - shift == size_of(y), if_integer, otherwise));
}

template <class Real>
LOCKSTEP_INLINE Real pow(Real x, Real y) {
  // This even integer acts as infinity does, but leaves the logarithm of one at zero.
  y = confine(y, 0x1p64);
  const Pair<Real> logarithm = long_log(size_of(x));
  const Real high = rounded(y, logarithm.high);
  const Real low = mul_add(y, logarithm.low, residual(y, logarithm.high, -high));
  const Real size = exp_of_pair<Real>(
      {confine(high, exp_limit<Real>), Real::blend(size_of(high) > exp_limit<Real>, 0, low)});
  const Real result = from_bits<Real>(to_bits(size) | negative_base_bits(x, y));
  // With the last choice, a constant exponent of 2 leaves the compiler only a product.
  return Real::blend(y == 2, x * x, Real::blend(x == 1 || y == 0, 1, result));
}

}  // namespace lockstep::detail::math
