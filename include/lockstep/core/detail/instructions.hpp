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

template <class T, int Width>
LOCKSTEP_INLINE Halves<T, Width> rounded_product(Halves<T, Width> a, Halves<T, Width> b) {
  return {rounded_product(a.low, b.low), rounded_product(a.high, b.high)};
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

template <class T, int Width>
LOCKSTEP_INLINE Halves<T, Width> product_of_low_halves(Halves<T, Width> a, Halves<T, Width> b) {
  return {product_of_low_halves(a.low, b.low), product_of_low_halves(a.high, b.high)};
}

/// Whether at most half of the elements that run together are busy: of the `Width` lanes, given one
/// bit for each, or on a GPU of the warp. It is only a hint.
template <int Width>
LOCKSTEP_INLINE bool is_half_idle([[maybe_unused]] unsigned busy_lanes) {
#if defined(__CUDA_ARCH__)
  return 2 * __popc(__activemask()) <= warpSize;
#elif defined(__HIP_DEVICE_COMPILE__)
  return 2 * __popcll(__ballot(1)) <= warpSize;
#else
  return 2 * __builtin_popcount(busy_lanes) <= Width;
#endif
}

}  // namespace lockstep::detail
