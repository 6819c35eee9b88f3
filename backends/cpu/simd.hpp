#pragma once

// Vectors of entries. Kernels are compiled without contraction and fuse only by multiply_add, so
// that every variant of a kernel rounds alike.

#include <cstddef>
#include <utility>

#if defined(__AVX2__) && defined(__FMA__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include <lockstep/core/detail/vector.hpp>

#include "isa.hpp"

namespace lockstep::cpu {

template <const IsaTable& Table, class T, Index Bytes = Table.vector_bytes>
struct Simd {
  using Real = detail::RealOf<T>;
  using Reals = detail::VectorOf<Real, Bytes / sizeof(Real)>;
  using Vector = typename Reals::Vector;

  static constexpr Index parts = detail::parts_of<T>;
  static constexpr Index lanes = Bytes / sizeof(Real);
  static constexpr Index width = lanes / parts;
  static constexpr Index line = line_bytes / sizeof(T);

  LOCKSTEP_INLINE static Vector load(const T* from) { return Reals::load_parts(from); }
  LOCKSTEP_INLINE static void store(T* to, Vector v) { Reals::store_parts(to, v); }

  /// Loads `count` entries and touches no others. The remaining lanes repeat the first, as a zero
  /// there could meet an Inf and stop a program that traps invalid operations.
  LOCKSTEP_INLINE static Vector load(const T* from, Index stride, Index count) {
    if (stride == 1 && count == width) return load(from);
    const Vector loaded = load_or_zero(from, stride, count);
    const Vector numbers = count_up(std::make_integer_sequence<Index, lanes>());
    return numbers < static_cast<Real>(count * parts)
               ? loaded
               : shuffle<[](Index l) { return l % parts; }>(loaded, loaded);
  }

  LOCKSTEP_INLINE static Vector load_or_zero(const T* from, Index stride, Index count) {
    if (stride == 1 && count == width) return load(from);
#if defined(__AVX2__) && defined(__FMA__)
    if (const auto* reals = reinterpret_cast<const Real*>(from); stride == 1) {
      if constexpr (is<64, float>) return _mm512_maskz_loadu_ps(first_bits(count), reals);
      if constexpr (is<64, double>) return _mm512_maskz_loadu_pd(first_bits(count), reals);
      if constexpr (is<32, float>) return _mm256_maskload_ps(reals, first_lanes(count));
      if constexpr (is<32, double>) return _mm256_maskload_pd(reals, first_lanes(count));
    }
#endif
    return gather(from, stride, count);
  }

  LOCKSTEP_INLINE static void store(T* to, Index stride, Index count, Vector v) {
    if (stride == 1 && count == width) return store(to, v);
#if defined(__AVX2__) && defined(__FMA__)
    if (auto* reals = reinterpret_cast<Real*>(to); stride == 1) {
      if constexpr (is<64, float>) return _mm512_mask_storeu_ps(reals, first_bits(count), v);
      if constexpr (is<64, double>) return _mm512_mask_storeu_pd(reals, first_bits(count), v);
      if constexpr (is<32, float>) return _mm256_maskstore_ps(reals, first_lanes(count), v);
      if constexpr (is<32, double>) return _mm256_maskstore_pd(reals, first_lanes(count), v);
    }
#endif
    scatter(to, stride, count, v);
  }

  LOCKSTEP_INLINE static Vector splat(Real x) { return Reals::broadcast(x); }

  /// `even` and `odd` in turn, which is one complex number in every entry.
  LOCKSTEP_INLINE static Vector alternate(Real even, Real odd) {
    return shuffle<[](Index l) { return l % 2 * lanes + l; }>(splat(even), splat(odd));
  }

  /// Exchanges real and imaginary parts.
  LOCKSTEP_INLINE static Vector swapped(Vector v) {
    return shuffle<[](Index l) { return l ^ 1; }>(v, v);
  }

  /// Lane l of the result is lane Source(l) of a and b laid end to end.
  template <auto Source>
  LOCKSTEP_INLINE static Vector shuffle(Vector a, Vector b) {
    return pick<Source>(a, b, std::make_integer_sequence<Index, lanes>());
  }

  /// Leaves the sum of all entries in the first.
  template <Index Distance = lanes / 2>
  LOCKSTEP_INLINE static Vector folded(Vector v) {
    if constexpr (Distance < parts) {
      return v;
    } else {
      return folded<Distance / 2>(v + shuffle<[](Index l) { return l ^ Distance; }>(v, v));
    }
  }

  LOCKSTEP_INLINE static Vector multiply_add(Vector a, Vector b, Vector sum) {
#if defined(__AVX2__) && defined(__FMA__)
    if constexpr (is<64, float>) return _mm512_fmadd_ps(a, b, sum);
    if constexpr (is<64, double>) return _mm512_fmadd_pd(a, b, sum);
    if constexpr (is<32, float>) return _mm256_fmadd_ps(a, b, sum);
    if constexpr (is<32, double>) return _mm256_fmadd_pd(a, b, sum);
#elif defined(__aarch64__)
    if constexpr (is<16, float>) return vfmaq_f32(sum, a, b);
    if constexpr (is<16, double>) return vfmaq_f64(sum, a, b);
#endif
    return a * b + sum;
  }

  /// multiply_add for a sum that stays in one register. Given the intrinsic, GCC moves a tile's
  /// sums from register to register until it has to spill one.
  LOCKSTEP_INLINE static Vector accumulate(Vector a, Vector b, Vector sum) {
#if defined(__AVX2__) && defined(__FMA__)
    if constexpr (std::is_same_v<Real, float>) {  // NOLINT(bugprone-branch-clone): ps and pd
      asm("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    } else {
      asm("vfmadd231pd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    }
    return sum;
#else
    return multiply_add(a, b, sum);
#endif
  }

 private:
  template <Index OtherBytes, class OtherReal>
  static constexpr bool is = Bytes == OtherBytes && std::is_same_v<Real, OtherReal>;

  template <Index... Lane>
  LOCKSTEP_INLINE static Vector count_up(std::integer_sequence<Index, Lane...>) {
    return Vector{Real{Lane}...};
  }

  template <auto Source, Index... Lane>
  LOCKSTEP_INLINE static Vector pick(Vector a, Vector b, std::integer_sequence<Index, Lane...>) {
    return __builtin_shufflevector(a, b, std::integral_constant<int, Source(Lane)>::value...);
  }

  [[gnu::noinline]] static Vector gather(const T* from, Index stride, Index count) {
    T entries[width] = {};
    for (Index x = 0; x < lesser(count, width); ++x) entries[x] = from[x * stride];
    return load(entries);
  }

  [[gnu::noinline]] static void scatter(T* to, Index stride, Index count, Vector v) {
    T entries[width];
    store(entries, v);
    for (Index x = 0; x < lesser(count, width); ++x) to[x * stride] = entries[x];
  }

#if defined(__AVX2__) && defined(__FMA__)
  LOCKSTEP_INLINE static unsigned first_bits(Index count) { return (1U << count * parts) - 1; }

  LOCKSTEP_INLINE static auto first_lanes(Index count) {
    const auto words = static_cast<int>(count * sizeof(T) / sizeof(int));
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(words), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  }
#endif
};

}  // namespace lockstep::cpu
