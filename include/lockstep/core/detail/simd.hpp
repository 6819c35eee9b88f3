#pragma once

// The machine's registers, as flow/ needs them: one or more vectors on a CPU, a single value on a
// GPU.
//
// What GCC's vector extension lacks is in builtins or assembly, because nvcc forbids intrinsics in
// code that it also compiles for the GPU. GCC assumes that its x86 builtins can throw, and would
// then keep a loop's masks in memory, so the functions that call them are noexcept.

#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <lockstep/core/detail/truths.hpp>

namespace lockstep::detail {

/// Whether one floating-point or vector register holds a value of this type.
template <class Values>
inline constexpr bool fits_register =
    std::is_floating_point_v<Values> || (!std::is_class_v<Values> && sizeof(Values) >= 16);

enum class Extent { value, vector, vectors };

/// GPU compilers reject vector types, so they are shown single values instead; code of a greater
/// width never runs there.
template <class T, int Width>
inline constexpr Extent extent_of = Width <= 1 || LOCKSTEP_GPU_PASS   ? Extent::value
                                    : Width * sizeof(T) <= simd_bytes ? Extent::vector
                                                                      : Extent::vectors;

/// `Width` values and one truth value for each. Instruction sets align and pass these differently,
/// so the last parameter keeps the linker from mixing the functions of files with different flags.
template <class T, int Width, Extent = extent_of<T, Width>, int SimdBytes = simd_bytes>
struct Register {
  using Values = T;
  using Truths = bool;

  LOCKSTEP_INLINE static constexpr Values broadcast(T value) { return value; }
  LOCKSTEP_INLINE static Truths all(bool truth) { return truth; }
  template <class Source>
  LOCKSTEP_FLAT static Values generate(const Source& source) {
    return static_cast<T>(source(0));
  }
  LOCKSTEP_INLINE static T lane(Values values, int /*lane*/) { return values; }
  LOCKSTEP_INLINE static Values load(const T* from) { return *from; }
  LOCKSTEP_INLINE static void store(T* to, Values values) { *to = values; }

  template <class From>
  LOCKSTEP_INLINE static Values convert(From values) {
    return static_cast<T>(values);
  }
  template <class From>
  LOCKSTEP_INLINE static Truths convert_truths(bool truths) {
    return truths;
  }
  template <Relation Is>
  LOCKSTEP_INLINE static Truths compare(Values a, Values b) {
    return relate<Is>(a, b);
  }
  LOCKSTEP_INLINE static Truths negate(Truths truths) { return !truths; }
  LOCKSTEP_INLINE static Truths of_bits(unsigned bits) { return (bits & 1) != 0; }
  LOCKSTEP_INLINE static unsigned bits(Truths truths) { return truths ? 1 : 0; }
  LOCKSTEP_INLINE static bool any(Truths truths) { return truths; }

  LOCKSTEP_INLINE static Values blend(Truths truths, Values a, Values b) {
    return pick(truths, a, b);
  }
  LOCKSTEP_INLINE static Values abs(Values x) { return std::fabs(x); }

  /// std::sqrt would branch, to set errno.
  LOCKSTEP_INLINE static Values sqrt(Values x) {
#if defined(__CUDA_ARCH__)
    if constexpr (sizeof(T) == 4) return __fsqrt_rn(x);  // whatever the flags allow
    if constexpr (sizeof(T) == 8) return __dsqrt_rn(x);
#elif defined(__AVX__) && !LOCKSTEP_GPU_PASS
    if constexpr (sizeof(T) == 4) asm("vsqrtss %0, %0, %0" : "+v"(x));
    if constexpr (sizeof(T) == 8) asm("vsqrtsd %0, %0, %0" : "+v"(x));
    return x;
#elif defined(__x86_64__) && !LOCKSTEP_GPU_PASS
    if constexpr (sizeof(T) == 4) asm("sqrtss %0, %0" : "+x"(x));
    if constexpr (sizeof(T) == 8) asm("sqrtsd %0, %0" : "+x"(x));
    return x;
#else
    return std::sqrt(x);
#endif
  }
};

/// 1 / sqrt(x), to within two roundings. A CUDA card takes less time for this than for either step.
template <class T>
LOCKSTEP_INLINE T reciprocal_root(T x) {
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(T) == 8) return ::rsqrt(x);
  if constexpr (sizeof(T) == 4) return __frsqrt_rn(x);
#else
  return 1 / Register<T, 1>::sqrt(x);
#endif
}

#if !LOCKSTEP_GPU_PASS
template <class T, int Width>
struct Register<T, Width, Extent::vector> : VectorOf<T, Width>, TruthsOf<T, Width> {
  using Values = typename VectorOf<T, Width>::Vector;
  using Truths = typename TruthsOf<T, Width>::Truths;

  /// source(0), source(1) and so on.
  template <class Source>
  LOCKSTEP_FLAT static Values generate(const Source& source) {
    return generate(source, std::make_integer_sequence<int, Width>{});
  }
  template <class Source, int... Lane>
  LOCKSTEP_FLAT static Values generate(const Source& source,
                                       std::integer_sequence<int, Lane...> /*lanes*/) {
    return Values{static_cast<T>(source(Lane))...};
  }
  LOCKSTEP_INLINE static T lane(Values values, int lane) { return values[lane]; }

  template <class From>
  LOCKSTEP_INLINE static Values convert(typename Register<From, Width>::Values values) {
    if constexpr (sizeof(From) == sizeof(T)) {
      return __builtin_convertvector(values, Values);
    } else if constexpr (extent_of<From, Width> == Extent::vector) {
      return convert_lanes(values, std::make_integer_sequence<int, Width>{});
    } else {
      using Half = Register<T, Width / 2>;
      return join(Half::template convert<From>(values.low),
                  Half::template convert<From>(values.high),
                  std::make_integer_sequence<int, Width / 2>{});
    }
  }
  template <class From>
  LOCKSTEP_INLINE static Truths convert_truths(typename Register<From, Width>::Truths truths) {
    if constexpr (sizeof(From) == sizeof(T)) {
      return truths;
    } else if constexpr (has_mask_registers) {
      return Register::of_bits(Register<From, Width>::bits(truths));
    } else if constexpr (extent_of<From, Width> == Extent::vectors) {
      return even_lanes(bit_cast<Truths>(truths.low), bit_cast<Truths>(truths.high),
                        std::make_integer_sequence<int, Width / 2>{});
    } else {
      return Register<BitsOf<T>, Width>::template convert<BitsOf<From>>(truths);
    }
  }
  LOCKSTEP_INLINE static Truths negate(Truths truths) { return ~truths; }
  LOCKSTEP_INLINE static bool any(Truths truths) { return Register::bits(truths) != 0; }

  LOCKSTEP_INLINE static Values abs(Values x) {
    using Words = typename VectorOf<BitsOf<T>, Width>::Vector;
    return bit_cast<Values>(bit_cast<Words>(x) & ~bit_cast<BitsOf<T>>(T(-0.0)));
  }

  template <class Vector>  // or nvcc would check the builtins of other sizes
  LOCKSTEP_INLINE static Values sqrt(Vector x) noexcept {
#if defined(__clang__) && !defined(__NVCC__)
    return __builtin_elementwise_sqrt(x);
#else
    // Assembly would keep GCC from dropping a root that is not used, and all that leads to it.
#if defined(__x86_64__)
    if constexpr (sizeof(T) == 4 && Width == 4) return __builtin_ia32_sqrtps(x);
    if constexpr (sizeof(T) == 8 && Width == 2) return __builtin_ia32_sqrtpd(x);
#endif
#if defined(__AVX__)
    if constexpr (sizeof(T) == 4 && Width == 8) return __builtin_ia32_sqrtps256(x);
    if constexpr (sizeof(T) == 8 && Width == 4) return __builtin_ia32_sqrtpd256(x);
#endif
#if defined(__AVX512F__)
    constexpr int current_rounding = 4;
    if constexpr (sizeof(T) == 4 && Width == 16) {
      return __builtin_ia32_sqrtps512_mask(x, x, -1, current_rounding);
    }
    if constexpr (sizeof(T) == 8 && Width == 8) {
      return __builtin_ia32_sqrtpd512_mask(x, x, -1, current_rounding);
    }
#endif
    Values root = x;
#if defined(__aarch64__)
    if constexpr (fits_register<Values>) {
      if constexpr (sizeof(T) == 4) asm("fsqrt %0.4s, %1.4s" : "=w"(root) : "w"(x));
      if constexpr (sizeof(T) == 8) asm("fsqrt %0.2d, %1.2d" : "=w"(root) : "w"(x));
      return root;
    }
#endif
    for (int lane = 0; lane < Width; ++lane) root[lane] = Register<T, 1>::sqrt(x[lane]);
    return root;
#endif
  }

 private:
  /// GCC 12 finds the instruction for this, and not for __builtin_convertvector. A lane that is
  /// not live may hold what no integer can.
  template <class From, int... Lane>
#if defined(__clang__)
  __attribute__((no_sanitize("float-cast-overflow")))
#endif
  LOCKSTEP_INLINE static Values
  convert_lanes(From from, std::integer_sequence<int, Lane...> /*lanes*/) {
    return Values{static_cast<T>(from[Lane])...};
  }

  template <int... Lane>
  LOCKSTEP_INLINE static Truths even_lanes(Truths low, Truths high,
                                           std::integer_sequence<int, Lane...> /*lanes*/) {
    return Truths{low[2 * Lane]..., high[2 * Lane]...};
  }

  template <class Half, int... Lane>
  LOCKSTEP_INLINE static Values join(Half low, Half high,
                                     std::integer_sequence<int, Lane...> /*lanes*/) {
    return Values{low[Lane]..., high[Lane]...};
  }
};
#endif

}  // namespace lockstep::detail
