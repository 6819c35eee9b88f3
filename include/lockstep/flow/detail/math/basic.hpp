#pragma once

// The functions whose results are exact.

#include <lockstep/flow/detail/math/fused.hpp>

namespace lockstep::detail::math {

// clang-format off
template <class Real> LOCKSTEP_INLINE Real fabs(Real x) { return size_of(x); }
template <class Real> LOCKSTEP_INLINE Real copysign(Real x, Real y) { return copy_sign(x, y); }
template <class Real> LOCKSTEP_INLINE Real fma(Real a, Real b, Real c) { return fused(a, b, c); }
// NOLINTBEGIN(misc-redundant-expression)
template <class Real> LOCKSTEP_INLINE Real fmin(Real a, Real b) { return Real::blend(b < a || a != a, b, a); }
template <class Real> LOCKSTEP_INLINE Real fmax(Real a, Real b) { return Real::blend(a < b || a != a, b, a); }
// NOLINTEND(misc-redundant-expression)
// clang-format on

template <class Real>
LOCKSTEP_INLINE Real floor(Real x) {
  constexpr auto integers = Format<Real>::integers;
  const Real shift = copy_sign(Real::blend(is_within(x, integers), integers, 0), x);
  const Real nearest = x + shift - shift;
  return copy_sign(Real::blend(nearest > x, nearest - 1, nearest), x);
}

template <class Real>
LOCKSTEP_INLINE Real ceil(Real x) {
  return -math::floor(-x);
}

template <class Real>
LOCKSTEP_INLINE Real trunc(Real x) {
  return copy_sign(math::floor(size_of(x)), x);
}

template <class Real>
LOCKSTEP_INLINE Real round(Real x) {
  const Real below = math::floor(size_of(x));
  return copy_sign(Real::blend(size_of(x) - below >= 0.5F, below + 1, below), x);
}

}  // namespace lockstep::detail::math
