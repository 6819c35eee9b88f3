#pragma once

#include <limits>

namespace lockstep::detail {

// Variables, because device code may not call numeric_limits' functions.

template <class Real>
inline constexpr auto epsilon = std::numeric_limits<Real>::epsilon();

template <class Real>
inline constexpr auto not_a_number = std::numeric_limits<Real>::quiet_NaN();

/// Once a Newton step is this small, relatively, the next would be lost in rounding.
template <class Real>
inline constexpr double last_newton_step = std::numeric_limits<Real>::digits > 24 ? 1e-8 : 2e-4;

}  // namespace lockstep::detail
