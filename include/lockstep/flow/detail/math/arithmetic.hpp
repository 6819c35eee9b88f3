#pragma once

// The operations that the functions are built from, each in the cheapest form that a machine has.

#include <type_traits>

#include <lockstep/flow/detail/math/fused.hpp>
#include <lockstep/flow/detail/math/newton.hpp>

namespace lockstep::detail::math {

/// Whether mul_add rounds once. Exact lanes pay for that even where it takes a library call.
template <class Real>
inline constexpr bool fuses = machine_fuses || Real::exact;

template <class Real>
LOCKSTEP_INLINE Real mul_add(Real a, std::type_identity_t<Real> b, std::type_identity_t<Real> c) {
  if constexpr (fuses<Real>) {
    return fused(a, b, c);
  } else {
    return a * b + c;
  }
}

/// a * b, for a product whose rounding error is going to be recovered.
template <class Real>
LOCKSTEP_INLINE Real rounded(Real a, Real b) {
  return Real::of(rounded_product(a.values, b.values));
}

/// a * b + c where the two nearly cancel, so that the product's low half counts.
template <class Real>
LOCKSTEP_INLINE Real residual(Real a, std::type_identity_t<Real> b, Real c) {
  if constexpr (fuses<Real>) {
    return fused(a, b, c);
  } else {
    // Dekker's product. Splitting with a mask cannot overflow.
    constexpr auto mask = ~typename Format<Real>::Word{0} << (Format<Real>::fraction_bits / 2 + 1);
    const Real a_high = from_bits<Real>(to_bits(a) & mask);
    const Real b_high = from_bits<Real>(to_bits(b) & mask);
    const Real a_low = a - a_high;
    const Real b_low = b - b_high;
    const Real product = rounded(a, b);
    const Real error = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    return product + c + error;
  }
}

/// The unrounded sum high + low.
template <class Real>
struct Pair {
  Real high, low;
};

/// a / b, where b is of moderate size and the quotient does not round to a subnormal number.
template <class Real>
LOCKSTEP_INLINE Real quotient(Real a, Real b) {
#if defined(__CUDA_ARCH__)
  using Divider = Newton<typename Real::Scalar>;
  return Real::of(Real::exact
                      ? Divider::quotient(a.values, b.values)
                      : Divider::quotient(a.values, b.values, Divider::reciprocal(b.values)));
#else
  return a / b;
#endif
}

/// The same, but it may be a few ulp out unless the lanes are exact.
template <class Real>
LOCKSTEP_INLINE Real rough_quotient(Real a, Real b) {
#if defined(__CUDA_ARCH__)
  if (!Real::exact) return a * Newton<typename Real::Scalar>::reciprocal(b.values);
#endif
  return quotient(a, b);
}

}  // namespace lockstep::detail::math
