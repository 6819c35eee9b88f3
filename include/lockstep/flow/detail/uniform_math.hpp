#pragma once

// Division and square root that take the same path for every operand.
//
// CUDA's own jump to a subroutine for zeros, infinities, NaNs and extreme exponents, which is just
// what the arms that a lane does not want tend to compute. So they are only ever given numbers
// near one here, and exponents and special values are dealt with by selection.

#include <cmath>
#include <limits>

#include <lockstep/core/detail/simd.hpp>

namespace lockstep::detail {

template <class Real>
class UniformMath {
  using Bits = BitsOf<Real>;
  static constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
  static constexpr int bias = std::numeric_limits<Real>::max_exponent - 1;
  static constexpr Real smallest_normal = std::numeric_limits<Real>::min();
  static constexpr Real infinity = std::numeric_limits<Real>::infinity();
  static constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();

 public:
  /// Correctly rounded, except that a subnormal result is rounded twice.
  LOCKSTEP_INLINE static Real divide(Real a, Real b) {
    const Parts top = split(a);
    const Parts bottom = split(b);
    const Real quotient = top.mantissa / bottom.mantissa;
    // Two factors reach past overflow and underflow, and the first product is still exact.
    const int exponent = clamp(top.exponent - bottom.exponent, 2 * (bias - 2));
    const Real ordinary =
        quotient * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);

    const Real reciprocal =
        pick(b == 0, infinity, pick(std::fabs(b) == infinity, Real(0), Real(1)));
    const Real special = pick(is_ordinary(a), top.mantissa, a) * reciprocal *
                         pick(b == b, bottom.mantissa, b);  // NOLINT(misc-redundant-expression)
    return pick(is_ordinary(a), pick(is_ordinary(b), ordinary, special), special);
  }

  /// Correctly rounded.
  LOCKSTEP_INLINE static Real sqrt(Real x) {
    const auto [mantissa, exponent] = split(x);
    const Real root = std::sqrt(std::fabs(mantissa) * power_of_two(exponent & 1));
    return pick(x < 0, not_a_number, pick(is_ordinary(x), root * power_of_two(exponent >> 1), x));
  }

 private:
  /// An ordinary x is mantissa * 2^exponent. For every x, 1 <= |mantissa| < 2, with the sign of x.
  struct Parts {
    Real mantissa;
    int exponent;
  };

  LOCKSTEP_INLINE static Parts split(Real x) {
    constexpr Bits exponent_mask = Bits{2 * bias + 1} << fraction_bits;
    const bool subnormal = std::fabs(x) < smallest_normal;
    const auto bits = bit_cast<Bits>(x * pick(subnormal, power_of_two(fraction_bits), Real(1)));
    const auto field = static_cast<int>((bits & exponent_mask) >> fraction_bits);
    return {bit_cast<Real>((bits & ~exponent_mask) | Bits{bias} << fraction_bits),
            field - bias - (subnormal ? fraction_bits : 0)};
  }

  LOCKSTEP_INLINE static bool is_ordinary(Real x) { return (x != 0) & (std::fabs(x) < infinity); }

  LOCKSTEP_INLINE static Real power_of_two(int exponent) {
    return bit_cast<Real>(static_cast<Bits>(exponent + bias) << fraction_bits);
  }

  LOCKSTEP_INLINE static int clamp(int x, int limit) {
    const int capped = x < limit ? x : limit;
    return capped > -limit ? capped : -limit;
  }
};

}  // namespace lockstep::detail
