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

template <unsigned Ahead, class Real>
[[gnu::noinline, gnu::const]] LOCKSTEP_ANYWHERE typename Real::Values turned_sine_of_huge(
    typename Real::Values x) noexcept {
  return turned_sine<Ahead>(QuarterTurns<Real>::of_huge(Real::of(x))).values;
}

/// sin(|x| + Ahead pi / 2). The usual way comes before the one branch in these functions, so that
/// the sine and the cosine of an angle share it. Without the branch, every angle would cost several
/// times as much.
template <unsigned Ahead, class Real>
LOCKSTEP_INLINE Real turned_sine(Real x) {
  Real result = turned_sine<Ahead>(QuarterTurns<Real>(size_of(x)));
  const auto is_huge = !is_within(x, huge_angle<Real>) && is_within(x, Format<Real>::infinity);
  if (any_lane(is_huge)) [[unlikely]] {
    const Real safe = Real::blend(is_huge, size_of(x), 1);
    result = Real::blend(is_huge, Real::of(turned_sine_of_huge<Ahead, Real>(safe.values)), result);
  }
  return result;
}

template <class Real>
LOCKSTEP_INLINE Real sin(Real x) {
  return flip_sign(turned_sine<0>(x), to_bits(x));
}

template <class Real>
LOCKSTEP_INLINE Real cos(Real x) {
  return turned_sine<1>(x);
}

template <class Real>
LOCKSTEP_INLINE Real tan(Real x) {
  return math::sin(x) / math::cos(x);
}

}  // namespace lockstep::detail::math
