#pragma once

// Slope limiters. Each takes a cell's backward and forward differences and returns its limited
// slope, which is zero at an extremum.

#include <lockstep/flow/control.hpp>
#include <lockstep/flow/math.hpp>

namespace lockstep {

namespace detail {

/// Applies `limit`, a function of two positive slopes, wherever a and b agree in sign. Testing the
/// signs, and not a * b, is safe from underflow.
template <class AnyFlow, class Real, class Limit>
LOCKSTEP_FLAT Real limit_slope(AnyFlow flow, Real a, Real b, const Limit& limit) {
  return flow.branch((a > 0 && b > 0) || (a < 0 && b < 0),
                     [&](auto f) {
                       const Real size = limit(lockstep::abs(a), lockstep::abs(b));
                       return f.select(a > 0, size, -size);
                     },
                     [](auto) { return Real(0); });
}

}  // namespace detail

namespace kernels {

struct Minmod {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real backward, Real forward) const {
    return detail::limit_slope(flow, backward, forward,
                               [](Real a, Real b) { return lockstep::min(a, b); });
  }
};

struct VanLeer {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real backward, Real forward) const {
    // The harmonic mean, arranged so that nothing on the way can overflow.
    return detail::limit_slope(flow, backward, forward, [](Real a, Real b) {
      const Real smaller = lockstep::min(a, b);
      return smaller / (Real(0.5) + Real(0.5) * (smaller / lockstep::max(a, b)));
    });
  }
};

struct MonotonizedCentral {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real backward, Real forward) const {
    return detail::limit_slope(flow, backward, forward, [](Real a, Real b) {
      return lockstep::min(2 * lockstep::min(a, b), Real(0.5) * a + Real(0.5) * b);
    });
  }
};

struct Superbee {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real backward, Real forward) const {
    return detail::limit_slope(flow, backward, forward, [](Real a, Real b) {
      return lockstep::min(2 * lockstep::min(a, b), lockstep::max(a, b));
    });
  }
};

}  // namespace kernels
}  // namespace lockstep
