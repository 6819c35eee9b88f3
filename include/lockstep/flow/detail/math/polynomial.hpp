#pragma once

#include <type_traits>

#include <lockstep/flow/detail/math/arithmetic.hpp>

// Declares an array of double coefficients. CUDA takes two instructions to form such a literal, but
// one to read it from constant memory.
#if defined(__CUDA_ARCH__)
#define LOCKSTEP_COEFFICIENTS static __constant__
#else
#define LOCKSTEP_COEFFICIENTS constexpr
#endif

namespace lockstep::detail::math {

/// An element that jumps takes literals. The compiler would read the constants of all of its arms
/// beforehand, and could not share a polynomial between two of them.
template <class Real, class T>
LOCKSTEP_INLINE T coefficient(const T* c, int k) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::is_same_v<T, double> && !Real::Group::jumps) {
    // A plain read would be folded back into a literal.
    double value;
    asm("ld.const.f64 %0, [%1];" : "=d"(value) : "l"(__cvta_generic_to_constant(c + k)));
    return value;
  }
#endif
  return c[k];
}

/// c[0] + c[1] x + ... in the fewest operations.
template <int Terms, class Real>
LOCKSTEP_INLINE Real horner(Real x, const typename Real::Scalar* c) {
  Real sum = coefficient<Real>(c, Terms - 1);
  LOCKSTEP_UNROLL
  for (int k = Terms - 2; k >= 0; --k) sum = mul_add(sum, x, coefficient<Real>(c, k));
  return sum;
}

/// The same in the fewest dependent steps: pairs of terms make a polynomial in x^2.
template <int Terms, class Real, class Coefficient>
LOCKSTEP_INLINE Real estrin(Real x, const Coefficient* c) {
  if constexpr (Terms == 1) {
    return c[0];
  } else {
    Real pairs[(Terms + 1) / 2];
    LOCKSTEP_UNROLL
    for (int k = 0; k < Terms / 2; ++k) {
      pairs[k] = mul_add(x, coefficient<Real>(c, 2 * k + 1), coefficient<Real>(c, 2 * k));
    }
    if constexpr (Terms % 2 == 1) pairs[Terms / 2] = coefficient<Real>(c, Terms - 1);
    return estrin<(Terms + 1) / 2>(x * x, pairs);
  }
}

/// A GPU hides latency with other threads, but a CPU has to shorten it; exact lanes follow the CPU.
/// An array of doubles must have been declared with LOCKSTEP_COEFFICIENTS.
template <class Real, int Terms>
LOCKSTEP_INLINE Real polynomial(Real x, const typename Real::Scalar (&c)[Terms]) {
  if constexpr (LOCKSTEP_GPU_PASS && !Real::exact) {
    return horner<Terms>(x, c);
  } else {
    return estrin<Terms>(x, c);
  }
}

}  // namespace lockstep::detail::math
