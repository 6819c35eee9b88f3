#pragma once

#include <lockstep/flow/detail/math/exp.hpp>

namespace lockstep::detail::math {

/// erf(a) = 1 - exp(-g), where g = -log(erfc(a)) is smooth and matters less the larger it is. So
/// one polynomial reaches from zero to where erf rounds to one.
template <class Real>
LOCKSTEP_INLINE Real erf(Real x) {
  const Real a = cap(size_of(x), is_double<Real> ? 6 : 4);
  return copy_sign(bounded_expm1(-mul_add(a, erf_exponent(a), a)), x);
}

}  // namespace lockstep::detail::math
