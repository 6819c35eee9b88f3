#pragma once

// One truth value for each lane of a CPU's vector: a vector of integers, or with AVX-512 the bits
// of a mask register. simd.hpp gives the reasons for the builtins, `noexcept` and `SimdBytes`.

#include <cstdint>
#include <type_traits>
#include <utility>

#include <lockstep/core/detail/bits.hpp>
#include <lockstep/core/detail/vector.hpp>

namespace lockstep::detail {

/// Numbered as in x86's instructions.
enum class Relation { equal = 0, less = 1, at_most = 2, unequal = 4 };

template <Relation Is, class Values, int SimdBytes = simd_bytes>
LOCKSTEP_INLINE auto relate(const Values& a, const Values& b) {
  if constexpr (Is == Relation::equal) return a == b;
  if constexpr (Is == Relation::less) return a < b;
  if constexpr (Is == Relation::at_most) return a <= b;
  if constexpr (Is == Relation::unequal) return a != b;
}

inline constexpr bool has_mask_registers = simd_bytes == 64 && !LOCKSTEP_GPU_PASS;

#if !LOCKSTEP_GPU_PASS
template <class T, int Width, int SimdBytes = simd_bytes>
struct TruthsInVector {
  using Values = typename VectorOf<T, Width>::Vector;
  using Truths = typename VectorOf<BitsOf<T>, Width>::Vector;

  LOCKSTEP_INLINE static constexpr Truths all(bool truth) { return Truths{} - (truth ? 1 : 0); }

#if defined(__x86_64__) && !defined(__SSE4_2__)
  // SSE2 cannot compare 64-bit integers. GCC would blend lane by lane, and version 12 crashes if it
  // has moved a comparison away from its use.
  template <Relation Is>
  LOCKSTEP_INLINE static Truths compare(Values a, Values b) {
    Truths truths = relate<Is>(a, b);
    if constexpr (sizeof(Truths) == 16) asm("" : "+x"(truths));
    return truths;
  }
  LOCKSTEP_INLINE static Values blend(Truths truths, Values a, Values b) {
    return bit_cast<Values>((truths & bit_cast<Truths>(a)) | (~truths & bit_cast<Truths>(b)));
  }
#else
  template <Relation Is>
  LOCKSTEP_INLINE static Truths compare(Values a, Values b) {
    return relate<Is>(a, b);
  }
  LOCKSTEP_INLINE static Values blend(Truths truths, Values a, Values b) {
    return truths < 0 ? a : b;
  }
#endif

  /// One bit for each lane.
  LOCKSTEP_INLINE static unsigned bits(Truths truths) noexcept {
#if defined(__x86_64__)
    using Reals =
        typename VectorOf<std::conditional_t<sizeof(T) == 4, float, double>, Width>::Vector;
    [[maybe_unused]] const auto signs = bit_cast<Reals>(truths);
    if constexpr (sizeof(T) == 4 && Width == 4) return __builtin_ia32_movmskps(signs);
    if constexpr (sizeof(T) == 8 && Width == 2) return __builtin_ia32_movmskpd(signs);
#if defined(__AVX__)
    if constexpr (sizeof(T) == 4 && Width == 8) return __builtin_ia32_movmskps256(signs);
    if constexpr (sizeof(T) == 8 && Width == 4) return __builtin_ia32_movmskpd256(signs);
#endif
#endif
    unsigned result = 0;
    for (int lane = 0; lane < Width; ++lane) result |= truths[lane] & (1U << lane);
    return result;
  }

  LOCKSTEP_INLINE static Truths of_bits(unsigned bits) {
    const Truths each = powers_of_two(std::make_integer_sequence<int, Width>{});
    return (static_cast<BitsOf<T>>(bits) & each) == each;
  }

 private:
  template <int... Lane>
  LOCKSTEP_INLINE static Truths powers_of_two(std::integer_sequence<int, Lane...> /*lanes*/) {
    return Truths{(1 << Lane)...};
  }
};

#if defined(__AVX512F__)
/// For 8 or 16 lanes.
template <class T, int Width>
struct TruthsInMask {
  using Values = typename VectorOf<T, Width>::Vector;
  using Truths = std::conditional_t<Width == 8, std::uint8_t, std::uint16_t>;

  LOCKSTEP_INLINE static constexpr Truths all(bool truth) {
    return static_cast<Truths>(truth ? -1 : 0);
  }

  // The vector's type is a parameter, or nvcc would check the builtins of other sizes.
  template <Relation Is, class Vector>
  LOCKSTEP_INLINE static Truths compare(Vector a, Vector b) noexcept {
    constexpr int is = static_cast<int>(Is);
    if constexpr (!has_instructions) {
      return InVector::bits(InVector::template compare<Is>(a, b));
    } else if constexpr (std::is_floating_point_v<T>) {
      [[maybe_unused]] constexpr int rounding = 4;  // the current one
      if constexpr (sizeof(T) == 8) return __builtin_ia32_cmppd512_mask(a, b, is, -1, rounding);
      if constexpr (Width == 16) return __builtin_ia32_cmpps512_mask(a, b, is, -1, rounding);
      if constexpr (is_half) return __builtin_ia32_cmpps256_mask(a, b, is, -1);
    } else {
      const auto x = bit_cast<As<int, long long>>(a);
      const auto y = bit_cast<As<int, long long>>(b);
      if constexpr (std::is_signed_v<T>) {
        if constexpr (sizeof(T) == 8) return __builtin_ia32_cmpq512_mask(x, y, is, -1);
        if constexpr (Width == 16) return __builtin_ia32_cmpd512_mask(x, y, is, -1);
        if constexpr (is_half) return __builtin_ia32_cmpd256_mask(x, y, is, -1);
      } else {
        if constexpr (sizeof(T) == 8) return __builtin_ia32_ucmpq512_mask(x, y, is, -1);
        if constexpr (Width == 16) return __builtin_ia32_ucmpd512_mask(x, y, is, -1);
        if constexpr (is_half) return __builtin_ia32_ucmpd256_mask(x, y, is, -1);
      }
    }
  }

  template <class Vector>
  LOCKSTEP_INLINE static Values blend(Truths truths, Vector a, Vector b) noexcept {
    if constexpr (!has_instructions) {
      return InVector::blend(InVector::of_bits(truths), a, b);
    } else {
      const auto x = bit_cast<As<float, double>>(a);
      auto y = bit_cast<As<float, double>>(b);
#if defined(__clang__)
      if constexpr (sizeof(T) == 8) y = __builtin_ia32_selectpd_512(truths, x, y);
      if constexpr (Width == 16) y = __builtin_ia32_selectps_512(truths, x, y);
      if constexpr (is_half) y = __builtin_ia32_selectps_256(truths, x, y);
#else
      if constexpr (sizeof(T) == 8) y = __builtin_ia32_blendmpd_512_mask(y, x, truths);
      if constexpr (Width == 16) y = __builtin_ia32_blendmps_512_mask(y, x, truths);
      if constexpr (is_half) y = __builtin_ia32_blendmps_256_mask(y, x, truths);
#endif
      return bit_cast<Values>(y);
    }
  }

  LOCKSTEP_INLINE static unsigned bits(Truths truths) { return truths; }
  LOCKSTEP_INLINE static Truths of_bits(unsigned bits) { return static_cast<Truths>(bits); }

 private:
  using InVector = TruthsInVector<T, Width>;
  template <class Short, class Long>
  using As = typename VectorOf<std::conditional_t<sizeof(T) == 4, Short, Long>, Width>::Vector;

#if defined(__AVX512VL__)
  static constexpr bool is_half = sizeof(T) == 4 && Width == 8;  ///< as an int beside a double
#else
  static constexpr bool is_half = false;
#endif
  static constexpr bool has_instructions = sizeof(Values) == 64 || is_half;
};

template <class T, int Width>
using TruthsOf = std::conditional_t<(Width >= 8), TruthsInMask<T, Width>, TruthsInVector<T, Width>>;
#else
template <class T, int Width>
using TruthsOf = TruthsInVector<T, Width>;
#endif
#endif

}  // namespace lockstep::detail
