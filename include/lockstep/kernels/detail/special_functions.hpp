#pragma once

// Functions that keep their digits where the plain formulas cancel.

#include <cmath>
#include <type_traits>

#include <lockstep/flow/math.hpp>
#include <lockstep/kernels/detail/precision.hpp>

namespace lockstep::detail {

/// exp(x) - 1 for x <= 0, as the result of an arm. In lanes it shares a tanh with other arms.
template <class Flow, class Real>
LOCKSTEP_FLAT auto expm1_below_zero([[maybe_unused]] Flow flow, Real x) {
  if constexpr (std::is_floating_point_v<Real>) {
    return std::expm1(x);
  } else {
    const auto from_tanh = [](Real t) -> Real { return 2 * t / (1 - t); };
    return flow.call(from_tanh, lockstep::tanh(flow.symbol(Real(0.5) * x)));
  }
}

/// log(1 + x) for x from -1/2 to 1. The second term is what rounding has taken from 1 + x.
template <class Real>
LOCKSTEP_FLAT Real log1p_near_zero(Real x) {
  const Real sum = 1 + x;
  return lockstep::log(sum) + (x - (sum - 1));
}

/// Prob(X > a) exp(a^2 / 2) for a standard normal X, from 0 up to where that probability vanishes.
template <class Real>
LOCKSTEP_FLAT Real mills_factor(Real a) {
  const Real inverse = 1 / (a + 4);
  const Real t = (a - 4) * inverse;
  if constexpr (!is_lanes<Real>) {
    return math::normal_tail(Lanes<Real, LaneGroup<Real, 1>>(t)).values * inverse;
  } else if constexpr (Real::width == traced) {
    return Real::of(Term::of("normal_tail", t.values)) * inverse;
  } else {
    return Real::of(math::normal_tail(unmasked(t)).values) * inverse;
  }
}

}  // namespace lockstep::detail
