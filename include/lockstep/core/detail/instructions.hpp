#pragma once

// Single instructions that a compiler would not find, or would optimise away.

#include <lockstep/core/detail/halves.hpp>

namespace lockstep::detail {

/// a * b, rounded: the compiler cannot fuse it with a later addition.
template <class Values>
LOCKSTEP_INLINE Values rounded_product(Values a, Values b) {
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(Values) == 4) return __fmul_rn(a, b);
  if constexpr (sizeof(Values) == 8) return __dmul_rn(a, b);
#elif defined( \
    LOCKSTEP_NOTHING_FUSES)  // the file's flags see to it, and its loops can be vectorised
  return a * b;
#else
  Values product = a * b;
#if defined(__x86_64__) || defined(__HIP_DEVICE_COMPILE__)
  if constexpr (fits_register<Values>) asm("" : "+v"(product));
  if constexpr (!fits_register<Values>) asm("" : "+m"(product));
#else
  asm("" : "+m"(product));
#endif
  return product;
#endif
}

template <class Half>
LOCKSTEP_INLINE Halves<Half> rounded_product(Halves<Half> a, Halves<Half> b) {
  return {rounded_product(a.low, b.low), rounded_product(a.high, b.high)};
}

/// a / b on a GPU, which the compiler can neither approximate nor turn into a product.
template <class Real>
LOCKSTEP_INLINE Real rounded_quotient(Real a, Real b) {
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(Real) == 4) asm("div.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  if constexpr (sizeof(Real) == 8) asm("div.rn.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
  return a;
#else
  return rounded_product(a / b, Real(1));
#endif
}

/// The 64-bit products of the low halves of 64-bit lanes. GCC does not find the instruction.
template <class Values>
LOCKSTEP_INLINE Values product_of_low_halves(Values a, Values b) {
#if defined(__AVX2__) && !LOCKSTEP_GPU_PASS
  if constexpr (fits_register<Values>) {
    asm("vpmuludq %2, %1, %0" : "=v"(a) : "v"(a), "v"(b));
    return a;
  }
#endif
  return (a & 0xFFFF'FFFF) * (b & 0xFFFF'FFFF);
}

template <class Half>
LOCKSTEP_INLINE Halves<Half> product_of_low_halves(Halves<Half> a, Halves<Half> b) {
  return {product_of_low_halves(a.low, b.low), product_of_low_halves(a.high, b.high)};
}

}  // namespace lockstep::detail
