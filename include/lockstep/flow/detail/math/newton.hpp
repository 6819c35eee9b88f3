#pragma once

// Quotients and roots of numbers of moderate size, refined from a GPU's hardware estimates.

#include <cmath>
#include <cstdint>

#include <lockstep/core/detail/bits.hpp>

namespace lockstep::detail {

/// CUDA's estimates: good to an ulp for a float, while of a double they read and write only the
/// high word. Elsewhere this is a model of them, so that the algorithms can be tested.
struct Estimate {
  template <class Real>
  LOCKSTEP_INLINE static Real reciprocal(Real x) {
#if defined(__CUDA_ARCH__)
    if constexpr (sizeof(Real) == 4) asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    if constexpr (sizeof(Real) == 8) asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(x));
    return x;
#else
    return truncated<Real>(1 / static_cast<double>(truncated<Real>(x)));
#endif
  }

  template <class Real>
  LOCKSTEP_INLINE static Real reciprocal_root(Real x) {
#if defined(__CUDA_ARCH__)
    if constexpr (sizeof(Real) == 4) asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    if constexpr (sizeof(Real) == 8) asm("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(x));
    return x;
#else
    return truncated<Real>(1 / std::sqrt(static_cast<double>(truncated<Real>(x))));
#endif
  }

 private:
  template <class Real>
  LOCKSTEP_INLINE static Real truncated(double x) {
    constexpr int dropped = sizeof(Real) == 4 ? 29 : 32;
    return static_cast<Real>(bit_cast<double>(bit_cast<std::uint64_t>(x) >> dropped << dropped));
  }
};

/// Every sum is written as an fma, which leaves a compiler nothing to contract.
template <class Real, class Seed = Estimate>
class Newton {
  static constexpr bool is_double = sizeof(Real) == 8;

 public:
  /// 1 / b, to an ulp.
  LOCKSTEP_INLINE static Real reciprocal(Real b) {
    const Real y = Seed::reciprocal(b);
    return is_double ? cubic_step(b, y) : y;
  }

  /// a / b, given y = 1 / b to an ulp. It is misrounded only within a hair of a tie.
  LOCKSTEP_INLINE static Real quotient(Real a, Real b, Real y) {
    const Real q = a * y;
    return std::fma(std::fma(-b, q, a), y, q);
  }

  /// a / b, correctly rounded. NaN if b is zero or either is infinite.
  LOCKSTEP_INLINE static Real quotient(Real a, Real b) {
    // If b's mantissa is all ones, 1 / b is just past a tie. Newton's method, which comes from
    // below, would never leave the even side.
    Real y = cubic_step(b, bit_cast<Real>(bit_cast<BitsOf<Real>>(Seed::reciprocal(b)) | 1));
    if constexpr (is_double) y = std::fma(std::fma(-b, y, Real(1)), y, y);
    return quotient(a, b, y);
  }

  /// The root of x, correctly rounded.
  LOCKSTEP_INLINE static Real sqrt(Real x) {
    const Real seed = Seed::reciprocal_root(x);
    const Real error = std::fma(-x, seed * seed, Real(1));
    const Real slope = is_double ? std::fma(error, Real(0.375), Real(0.5)) : Real(0.5);
    const Real y = std::fma(slope, error * seed, seed);
    const Real root = x * y;
    return std::fma(std::fma(-root, root, x), y * Real(0.5), root);
  }

 private:
  LOCKSTEP_INLINE static Real cubic_step(Real b, Real y) {
    const Real error = std::fma(-b, y, Real(1));
    return std::fma(std::fma(error, error, error), y, y);
  }
};

}  // namespace lockstep::detail
