#pragma once

#include <limits>

#include <lockstep/flow/math.hpp>

namespace lockstep::detail {

// Variables, because device code may not call numeric_limits' functions.

template <class Real>
inline constexpr auto epsilon = std::numeric_limits<Real>::epsilon();

template <class Real>
inline constexpr auto not_a_number = std::numeric_limits<Real>::quiet_NaN();

template <class Real>
inline constexpr auto largest = std::numeric_limits<Real>::max();

template <class Real>
inline constexpr auto smallest = std::numeric_limits<Real>::min();

template <class Real>
inline constexpr bool is_single = std::numeric_limits<Real>::digits <= 24;

/// A condition.
template <class... Real>
LOCKSTEP_FLAT auto are_finite(const Real&... values) {
  return ((lockstep::abs(values) <= largest<Real>) && ...);
}

/// Once a Newton step is this small, relatively, the next would be lost in rounding.
template <class Real>
inline constexpr double last_newton_step = is_single<Real> ? 2e-4 : 1e-8;

}  // namespace lockstep::detail
