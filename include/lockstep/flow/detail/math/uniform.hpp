#pragma once

// Division and square root that take the same path for every operand.
//
// CUDA's own jump to a subroutine for zeros, infinities, NaNs and extreme exponents, which is just
// what the arms that a lane does not want tend to compute. Here operands are multiplied by a power
// of two that brings them near one, and that leaves the special values as they are.

#include <cmath>
#include <cstdint>
#include <limits>

#include <lockstep/core/detail/instructions.hpp>
#include <lockstep/flow/detail/math/newton.hpp>

namespace lockstep::detail {

/// Results are correctly rounded, but without `Exact` a subnormal quotient is rounded twice.
template <class Real, bool Exact = true, class Seed = Estimate>
class UniformMath {
  using Limits = std::numeric_limits<Real>;
  static constexpr Real smallest = Limits::denorm_min();

  // Exponents are worked on where they lie, in a number's high 32 bits.
  static constexpr int low_bits = 8 * sizeof(Real) - 32;
  static constexpr std::int32_t unit = 1 << (Limits::digits - 1 - low_bits);
  static constexpr std::int32_t one = (Limits::max_exponent - 1) * unit;
  static constexpr std::int32_t infinity = 2 * one + unit;

 public:
  LOCKSTEP_INLINE static Real divide(Real a, Real b) {
#if LOCKSTEP_GPU_PASS && !defined(__CUDA_ARCH__)
    return a / b;
#else
    const Real top = a * from_high(normaliser(a));
    const Real bottom = b * from_high(normaliser(b));
    const Real quotient = Newton<Real, Seed>::quotient(top, bottom);

    // The same factor twice reaches past overflow and underflow, and only the second one rounds.
    const std::int32_t exponent = (normaliser(b) - normaliser(a)) >> 1;
    const Real factor = from_high(one + exponent);
    // Special operands leave zero or NaN, and then the estimate alone gives the answer.
    const bool ordinary = is_nonzero(quotient);
    const Real halfway =
        pick(ordinary, quotient, top) * pick(ordinary, factor, Seed::reciprocal(bottom));
    const Real result = rounded_product(halfway, factor);
    if constexpr (!Exact) return result;

    // If the first rounding made a subnormal tie, the remainder says which way it should go.
    const Real remainder = std::fma(-bottom, quotient, top);
    const Real step = std::copysign(smallest, from_high(high(remainder) ^ high(bottom)));
    const Real inverse = from_high(one - exponent);
    const Real lost = std::fma(-result, inverse, halfway);
    return pick(is_nonzero(remainder) & (lost + lost == step * inverse), result + step, result);
#endif
  }

  LOCKSTEP_INLINE static Real sqrt(Real x) {
#if LOCKSTEP_GPU_PASS && !defined(__CUDA_ARCH__)
    return std::sqrt(x);
#else
    const Real near_one = x * from_high(normaliser(x));
    const Real root = Newton<Real, Seed>::sqrt(near_one);
    const Real factor = from_high(one + (one >> 1) - (normaliser(x) >> 1));
    const bool is_zero = high_as_float(near_one) == 0;
    const bool is_infinite = high(near_one) == infinity;
    return pick(is_zero | is_infinite, near_one, root * factor);
#endif
  }

 private:
  /// A normal power of four that takes a normal x to [1/2, 8), and a subnormal x to a normal one.
  LOCKSTEP_INLINE static std::int32_t normaliser(Real x) {
    return (~high(x) & (infinity - 3 * unit)) | unit;
  }

  /// Neither zero nor NaN, for an x that is otherwise of moderate size.
  LOCKSTEP_INLINE static bool is_nonzero(Real x) { return std::fabs(high_as_float(x)) > 0; }

  /// Comparing this spares the double-precision pipe.
  LOCKSTEP_INLINE static float high_as_float(Real x) { return bit_cast<float>(high(x)); }

  LOCKSTEP_INLINE static std::int32_t high(Real x) {
    return static_cast<std::int32_t>(bit_cast<BitsOf<Real>>(x) >> low_bits);
  }
  LOCKSTEP_INLINE static Real from_high(std::int32_t word) {
    return bit_cast<Real>(static_cast<BitsOf<Real>>(word) << low_bits);
  }
};

}  // namespace lockstep::detail
