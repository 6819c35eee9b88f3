#pragma once

// Functions that take a kernel's numbers under every strategy, with the same results.

#include <cmath>

#include <lockstep/flow/control.hpp>

namespace lockstep {

template <class Real>
LOCKSTEP_INLINE auto abs(const Real& x) {
  using std::abs;
  return abs(x);
}

template <class Real>
LOCKSTEP_INLINE auto sqrt(const Real& x) {
  using std::sqrt;
  return sqrt(x);
}

/// Like std::min, it returns `a` if the two are equal or either is NaN.
template <class A, class B>
LOCKSTEP_INLINE auto min(const A& a, const B& b) {
  return detail::blend(b < a, b, a);
}

/// Like std::max, it returns `a` if the two are equal or either is NaN.
template <class A, class B>
LOCKSTEP_INLINE auto max(const A& a, const B& b) {
  return detail::blend(a < b, b, a);
}

}  // namespace lockstep
