#pragma once

// With x = n pi / 2 + r and |r| <= pi / 4, sin(x) and cos(x) are each one of +-sin(r) and +-cos(r).

#include <numbers>

#include <lockstep/flow/detail/math/fits.hpp>

namespace lockstep::detail::math {

/// From here on sin and cos are NaN. A longer reach would take a table of the digits of pi.
template <class Real>
inline constexpr typename Real::Scalar trig_limit = is_double<Real> ? 0x1p40 : 0x1p18;

/// x - n pi / 2. Three parts of pi keep it accurate even next to a multiple.
template <class Real>
LOCKSTEP_INLINE Real minus_quarter_turns(Real x, Real n) {
  x = residual(n, is_double<Real> ? -0x1.921fb54442d18p0 : -0x1.921fb6p0, x);
  x = residual(n, is_double<Real> ? -0x1.1a62633145c07p-54 : 0x1.777a5cp-25, x);
  return mul_add(n, is_double<Real> ? 0x1.f1976b7ed8fbcp-110 : 0x1.ee59dap-50, x);
}

/// sin(x + QuarterTurns pi / 2), for x >= 0.
template <unsigned QuarterTurns, class Real>
LOCKSTEP_INLINE Real turned_sine(Real x) {
  using F = Format<Real>;
  x = Real::blend(is_within(x, trig_limit<Real>), x, F::not_a_number);
  const Real shifted = mul_add(x, 2 * std::numbers::inv_pi, F::rounder);
  const Real r = minus_quarter_turns(x, shifted - F::rounder);
  const Real z = r * r;
  const Real sine = mul_add(r * z, sin_tail(z), r);
  const Real cosine = mul_add(z, cos_tail(z), 1);

  const Bits<Real> quadrant = to_bits(shifted) + QuarterTurns;
  const Bits<Real> if_odd = -(quadrant & 1U);
  const Real size = from_bits<Real>((to_bits(cosine) & if_odd) | (to_bits(sine) & ~if_odd));
  return flip_sign(size, quadrant << (F::sign_position - 1));
}

template <class Real>
LOCKSTEP_INLINE Real sin(Real x) {
  return flip_sign(turned_sine<0>(abs(x)), to_bits(x));
}

template <class Real>
LOCKSTEP_INLINE Real cos(Real x) {
  return turned_sine<1>(abs(x));
}

}  // namespace lockstep::detail::math
