#pragma once

#include <lockstep/flow/detail/math/exp.hpp>

namespace lockstep::detail::math {

/// tanh(a) = t / (t + 2), where t = exp(2 a) - 1. Nothing cancels, so one formula serves all a.
template <class Real>
LOCKSTEP_INLINE Real tanh(Real x) {
  const Real a = cap(size_of(x), 32);
  const Real t = bounded_expm1(a + a);
  return copy_sign(quotient(t, t + 2), x);
}

/// sinh(a) = (t + t / (t + 1)) / 2, where t = exp(a) - 1.
template <class Real>
LOCKSTEP_INLINE Real sinh(Real x) {
  const SplitExp<Real> e(size_of(x));
  const Real t = e.less_one();
  return copy_sign(Real::blend(is_within(x, 32), 0.5F * (t + t / (t + 1)), e.half()), x);
}

template <class Real>
LOCKSTEP_INLINE Real cosh(Real x) {
  const Real half = SplitExp<Real>(size_of(x)).half();
  return half + 0.25F / half;
}

}  // namespace lockstep::detail::math
