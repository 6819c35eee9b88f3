#pragma once

// Single values, bit by bit.

#include <cstdint>
#include <type_traits>

#include <lockstep/core/detail/macros.hpp>

namespace lockstep::detail {

/// The signed integer of a number's size.
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

template <class To, class From>
LOCKSTEP_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

/// The position of the first bit that is set.
LOCKSTEP_INLINE int lowest_bit(unsigned bits) {
#if defined(__CUDA_ARCH__)
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// The compiler moves no memory access across this.
LOCKSTEP_INLINE void keep_order() {
#if LOCKSTEP_GPU_PASS
  asm volatile("" ::: "memory");
#endif
}

/// condition ? a : b, in a form that the compiler cannot turn back into a branch.
template <class T>
LOCKSTEP_INLINE T pick(bool condition, T a, T b) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8);
#if defined(__CUDA_ARCH__)
#define LOCKSTEP_SELECT(type, kind)                                        \
  asm("{.reg .pred p; setp.ne.s32 p, %2, 0; selp." type " %0, %0, %1, p;}" \
      : "+" kind(a)                                                        \
      : kind(b), "r"(condition ? 1 : 0))
  if constexpr (std::is_same_v<T, double>) {
    LOCKSTEP_SELECT("f64", "d");
  } else if constexpr (std::is_same_v<T, float>) {
    LOCKSTEP_SELECT("f32", "f");
  } else if constexpr (sizeof(T) == 8) {
    LOCKSTEP_SELECT("b64", "l");
  } else {
    LOCKSTEP_SELECT("b32", "r");
  }
#undef LOCKSTEP_SELECT
  return a;
#elif LOCKSTEP_GPU_PASS
  return condition ? a : b;
#else
  auto mask = -static_cast<BitsOf<T> >(condition);
  asm("" : "+r"(mask));
  return bit_cast<T>((bit_cast<BitsOf<T> >(a) & mask) | (bit_cast<BitsOf<T> >(b) & ~mask));
#endif
}

}  // namespace lockstep::detail
