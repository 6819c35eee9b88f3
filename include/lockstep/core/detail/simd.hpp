#pragma once

// The machine's registers, as flow/ needs them: a vector on a CPU, a single value on a GPU.
//
// What GCC's vector extension lacks is in assembly, because nvcc forbids intrinsics in code that it
// also compiles for the GPU.

#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <lockstep/core/detail/bits.hpp>

// Vectors wider than the machine's only pass between inlined functions, so they have no ABI.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpsabi"

namespace lockstep::detail {

/// The widest vector that this file's compiler flags allow.
#if defined(__AVX512F__)
inline constexpr int simd_bytes = 64;
#elif defined(__AVX__)
inline constexpr int simd_bytes = 32;
#else
inline constexpr int simd_bytes = 16;
#endif

/// Whether one floating-point or vector register holds a value of this type.
template <class Values>
inline constexpr bool fits_register =
    std::is_floating_point_v<Values> || (sizeof(Values) >= 16 && sizeof(Values) <= simd_bytes);

/// `Width` values and one truth value for each. GPU compilers reject vector types, so they are
/// shown single values instead; code of a greater width never runs there.
template <class T, int Width, bool IsVector = (Width > 1 && !LOCKSTEP_GPU_PASS)>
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
  LOCKSTEP_INLINE static Truths convert_truths(bool truths) { return truths; }
  LOCKSTEP_INLINE static Truths negate(Truths truths) { return !truths; }
  LOCKSTEP_INLINE static unsigned bits(Truths truths) { return truths ? 1 : 0; }

  LOCKSTEP_INLINE static Values blend(Truths truths, Values a, Values b) {
    return pick(truths, a, b);
  }
  LOCKSTEP_INLINE static Values abs(Values x) { return std::fabs(x); }

  /// std::sqrt would branch, to set errno.
  LOCKSTEP_INLINE static Values sqrt(Values x) {
#if defined(__AVX__) && !LOCKSTEP_GPU_PASS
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

#if !LOCKSTEP_GPU_PASS
template <class T, int Width>
struct Register<T, Width, true> {
  // NOLINTBEGIN(modernize-use-using): GCC drops the attribute from an alias
  typedef T Values __attribute__((vector_size(Width * sizeof(T))));
  typedef BitsOf<T> Truths __attribute__((vector_size(Width * sizeof(T))));
  // NOLINTEND(modernize-use-using)

  LOCKSTEP_INLINE static constexpr Values broadcast(T value) { return value - Values{}; }
  LOCKSTEP_INLINE static Truths all(bool truth) { return Truths{} - (truth ? 1 : 0); }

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
  LOCKSTEP_INLINE static Values load(const T* from) {
    Values values;
    __builtin_memcpy(&values, from, sizeof(values));
    return values;
  }
  LOCKSTEP_INLINE static void store(T* to, Values values) {
    __builtin_memcpy(to, &values, sizeof(values));
  }

  template <class From>
  LOCKSTEP_INLINE static Values convert(typename Register<From, Width>::Values values) {
    return __builtin_convertvector(values, Values);
  }
  template <class Other>
  LOCKSTEP_INLINE static Truths convert_truths(Other truths) {
    return __builtin_convertvector(truths, Truths);
  }
  LOCKSTEP_INLINE static Truths negate(Truths truths) { return ~truths; }

  /// One bit for each lane.
  LOCKSTEP_INLINE static unsigned bits(Truths truths) {
    unsigned result = 0;
#if defined(__AVX__)
    if constexpr (fits_register<Truths> && sizeof(Truths) == 64) {
      std::uint16_t mask = 0;
      if constexpr (sizeof(T) == 4) asm("vptestmd %1, %1, %0" : "=k"(mask) : "v"(truths));
      if constexpr (sizeof(T) == 8) asm("vptestmq %1, %1, %0" : "=k"(mask) : "v"(truths));
      result = mask;
    } else if constexpr (fits_register<Truths>) {
      if constexpr (sizeof(T) == 4) asm("vmovmskps %1, %0" : "=r"(result) : "x"(truths));
      if constexpr (sizeof(T) == 8) asm("vmovmskpd %1, %0" : "=r"(result) : "x"(truths));
    } else
#endif
    {
      for (int lane = 0; lane < Width; ++lane) result |= truths[lane] & (1U << lane);
    }
    return result;
  }

  LOCKSTEP_INLINE static Values blend(Truths truths, Values a, Values b) {
    return truths < 0 ? a : b;
  }
  LOCKSTEP_INLINE static Values abs(Values x) {
    return bit_cast<Values>(bit_cast<Truths>(x) & ~bit_cast<BitsOf<T>>(T(-0.0)));
  }

  LOCKSTEP_INLINE static Values sqrt(Values x) {
    Values root = x;
#if defined(__x86_64__) || defined(__aarch64__)
    if constexpr (fits_register<Values>) {
#if defined(__AVX__)
      if constexpr (sizeof(T) == 4) asm("vsqrtps %1, %0" : "=v"(root) : "v"(x));
      if constexpr (sizeof(T) == 8) asm("vsqrtpd %1, %0" : "=v"(root) : "v"(x));
#elif defined(__x86_64__)
      if constexpr (sizeof(T) == 4) asm("sqrtps %0, %0" : "+x"(root));
      if constexpr (sizeof(T) == 8) asm("sqrtpd %0, %0" : "+x"(root));
#else
      if constexpr (sizeof(T) == 4) asm("fsqrt %0.4s, %1.4s" : "=w"(root) : "w"(x));
      if constexpr (sizeof(T) == 8) asm("fsqrt %0.2d, %1.2d" : "=w"(root) : "w"(x));
#endif
    } else
#endif
    {
      for (int lane = 0; lane < Width; ++lane) root[lane] = Register<T, 1>::sqrt(x[lane]);
    }
    return root;
  }
};
#endif

}  // namespace lockstep::detail

#pragma GCC diagnostic pop
