#pragma once

#include <lockstep/flow/detail/math/exp.hpp>

namespace lockstep::detail::math {

/// tanh(a) = t / (t + 2), where t = exp(2 a) - 1. Nothing cancels, so one formula serves all a.
template <class Real>
LOCKSTEP_INLINE Real tanh(Real x) {
  const Real a = cap(abs(x), 32);
  const Real t = bounded_expm1(a + a);
  return copy_sign(quotient(t, t + 2), x);
}

}  // namespace lockstep::detail::math
