#pragma once

// With x = n pi / 2 + r, sin(x) and cos(x) are each one of +-sin(r) and +-cos(r).

#include <lockstep/flow/detail/math/fits.hpp>
#include <lockstep/flow/detail/math/quarter_turns.hpp>

namespace lockstep::detail::math {

/// sin(angle + Ahead pi / 2).
template <unsigned Ahead, class Real>
LOCKSTEP_INLINE Real turned_sine(const QuarterTurns<Real>& angle) {
  const Real z = angle.r * angle.r;
  const Real sine = mul_add(angle.r * z, sin_tail(z), angle.r);
  const Real cosine = mul_add(z, cos_tail(z), 1);

  const Bits<Real> quadrant = angle.n + Ahead;
  const Bits<Real> if_odd = -(quadrant & 1U);
  const Real size = from_bits<Real>((to_bits(cosine) & if_odd) | (to_bits(sine) & ~if_odd));
  return flip_sign(size, quadrant << (Format<Real>::sign_position - 1));
}

template <class Real>
LOCKSTEP_INLINE Real sin(Real x) {
  return flip_sign(turned_sine<0>(QuarterTurns<Real>(size_of(x))), to_bits(x));
}

template <class Real>
LOCKSTEP_INLINE Real cos(Real x) {
  return turned_sine<1>(QuarterTurns<Real>(size_of(x)));
}

template <class Real>
LOCKSTEP_INLINE Real tan(Real x) {
  const QuarterTurns<Real> angle(size_of(x));
  return flip_sign(turned_sine<0>(angle) / turned_sine<1>(angle), to_bits(x));
}

}  // namespace lockstep::detail::math
