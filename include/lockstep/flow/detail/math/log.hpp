#pragma once

// log(x) = n ln 2 + 2 atanh(u / 2), where x = 2^n (1 + f) and u = f / (1 + f / 2).

#include <lockstep/flow/detail/math/fits.hpp>
#include <lockstep/flow/detail/math/ln2.hpp>

namespace lockstep::detail::math {

/// x = 2^n (1 + f), with 1 + f between the roots of a half and of two.
template <class Real>
struct Binade {
  Real n, f;
  Real mean;  ///< 1 + f / 2, rounded

  /// For x >= 0. Zero, infinity and NaN get their logarithm as n, and a finite f.
  LOCKSTEP_INLINE explicit Binade(Real x) {
    using F = Format<Real>;
    const auto subnormal = is_within(x, F::smallest_normal);
    const Bits<Real> normal = to_bits(Real::blend(subnormal, x * F::integers, x));

    // The offset carries into the exponent just when the mantissa has reached the root of two.
    const Bits<Real> lowest = to_bits(Real(0x1.6a09ep-1));
    const Bits<Real> carried = normal + (to_bits(Real(1)) - lowest);
    const Real mantissa = from_bits<Real>((carried & F::fraction) + lowest);
    f = mantissa - 1;
    mean = mul_add(mantissa, 0.5, 0.5);

    // AVX2 cannot convert 64-bit integers, so the exponent is written into a real's low bits.
    const Real field = from_bits<Real>((carried >> F::fraction_bits) | to_bits(Real(F::integers)));
    constexpr auto zero = F::integers + F::bias;
    n = field - Real::blend(subnormal, zero + F::fraction_bits, zero);
    n = Real::blend(x == 0, -F::infinity, Real::blend(is_within(x, F::infinity), n, x));
  }
};

template <class Real>
LOCKSTEP_INLINE Real log(Real x) {
  const auto [exponent, f, mean] = Binade<Real>(x);
  const Real n = Real::blend(x < 0, Format<Real>::not_a_number, exponent);
  const Real u = rough_quotient(f, mean);
  const Real z = u * u;

  // u = f - f^2 / 2 + u f^2 / 4, which leaves the error of u in the smallest terms only.
  const Real half = f * 0.5F;
  const Real small = mul_add(u, mul_add(z, log_tail(z), half * half), n * Ln2<Real>::low);
  return mul_add(n, Ln2<Real>::high, f + mul_add(half, -f, small));
}

/// log(x) for x >= 0, with some twelve more bits. Only `high` counts if that is not finite.
template <class Real>
LOCKSTEP_INLINE Pair<Real> long_log(Real x) {
  const auto [n, f, mean] = Binade<Real>(x);
  const Real inverse = rough_quotient(Real(1), mean);
  const Real u = rounded(f, inverse);
  const Real u_low = residual(u, f * -0.5F, f - u) * inverse;

  const Real z = rounded(u, u);
  const Real cube = rounded(z, u);
  const Real cube_low = mul_add(residual(u, u, -z), u, residual(z, u, -cube));

  // The series is u + u^3 factor. A twelfth is 0.010101... in binary, so its rounding error is a
  // shifted copy.
  using Scalar = typename Real::Scalar;
  constexpr Scalar twelfth = Scalar(1) / 12;
  constexpr Scalar twelfth_low = twelfth * Scalar(is_double<Real> ? 0x1p-54 : -0x1p-25);
  const Real tail = long_log_tail(z);
  const Real factor = mul_add(z, tail, twelfth);
  const Real factor_low = mul_add(z, tail, twelfth - factor);

  const Real slope = mul_add(mul_add(z, 0.0625, 0.25), z, 1);  // of the series, at u

  // Two sums make the high part, and each adds what it loses to the low part.
  const Real leading = mul_add(n, Ln2<Real>::high, u);
  const Real high = mul_add(cube, factor, leading);
  Real low = mul_add(n, Ln2<Real>::high, -leading) + u;
  low = mul_add(u_low, slope, mul_add(cube, twelfth_low, low));
  low = mul_add(cube, factor_low, mul_add(cube_low, factor, mul_add(n, Ln2<Real>::low, low)));
  return {high, low + residual(cube, factor, leading - high)};
}

/// log(x) (high + low). The spare bits make it exact at the powers of the base.
template <class Real>
LOCKSTEP_INLINE Real scaled_log(Real x, Real high, Real low) {
  const Pair<Real> natural = long_log(size_of(x));
  const Real head = rounded(natural.high, high);
  const Real tail = mul_add(natural.high, low, natural.low * high);
  const Real sum = head + (residual(natural.high, high, -head) + tail);
  const Real value = Real::blend(is_within(head, Format<Real>::infinity), sum, head);
  return Real::blend(x < 0, Format<Real>::not_a_number, value);
}

template <class Real>
LOCKSTEP_INLINE Real log2(Real x) {
  return scaled_log<Real>(x, std::numbers::log2e,
                          is_double<Real> ? 0x1.777d0ffda0d24p-56 : 0x1.4ae0cp-26);
}

template <class Real>
LOCKSTEP_INLINE Real log10(Real x) {
  return scaled_log<Real>(x, std::numbers::log10e,
                          is_double<Real> ? 0x1.95355baaafad3p-57 : -0x1.5b235ep-27);
}

/// The second term is what rounding has taken from 1 + x.
template <class Real>
LOCKSTEP_INLINE Real log1p(Real x) {
  const Real sum = 1 + x;
  const Real lost = Real::blend(sum > 0 && sum < Format<Real>::integers, (x - (sum - 1)) / sum, 0);
  return Real::blend(sum == 1, x, math::log(sum) + lost);
}

}  // namespace lockstep::detail::math
