#pragma once

// Values that span several vector registers. Independent halves hide each other's latency. GCC's
// own types of such a size would compare and select one lane at a time.

#include <lockstep/core/detail/simd.hpp>

namespace lockstep::detail {

template <class AnyHalf, int SimdBytes = simd_bytes>
struct Halves {
  using Half = AnyHalf;
  Half low, high;

  // clang-format off
#define LOCKSTEP_BY_HALVES(sign)                                \
  LOCKSTEP_INLINE Halves operator sign(const Halves& b) const { \
    return {static_cast<Half>(low sign b.low), static_cast<Half>(high sign b.high)}; \
  }
  LOCKSTEP_BY_HALVES(+) LOCKSTEP_BY_HALVES(-) LOCKSTEP_BY_HALVES(*) LOCKSTEP_BY_HALVES(/)
  LOCKSTEP_BY_HALVES(&) LOCKSTEP_BY_HALVES(|) LOCKSTEP_BY_HALVES(^) LOCKSTEP_BY_HALVES(<<) LOCKSTEP_BY_HALVES(>>)
#undef LOCKSTEP_BY_HALVES
  LOCKSTEP_INLINE Halves operator-() const { return {-low, -high}; }
  LOCKSTEP_INLINE Halves operator~() const { return {static_cast<Half>(~low), static_cast<Half>(~high)}; }
  // clang-format on
};

template <class Values>
inline constexpr bool is_halves = false;
template <class Half>
inline constexpr bool is_halves<Halves<Half>> = true;

/// Half by half, or the compiler would go through memory.
template <class To, class Half>
LOCKSTEP_INLINE To bit_cast(const Halves<Half>& from) {
  return {bit_cast<typename To::Half>(from.low), bit_cast<typename To::Half>(from.high)};
}

template <class T, int Width>
struct Register<T, Width, Extent::vectors> {
  static constexpr int half = Width / 2;
  using Half = Register<T, half>;
  using Values = Halves<typename Half::Values>;
  using Truths = Halves<typename Half::Truths>;

  LOCKSTEP_INLINE static constexpr Values broadcast(T value) {
    return {Half::broadcast(value), Half::broadcast(value)};
  }
  LOCKSTEP_INLINE static Truths all(bool truth) { return {Half::all(truth), Half::all(truth)}; }

  template <class Source>
  LOCKSTEP_FLAT static Values generate(const Source& source) {
    return {Half::generate(source), Half::generate([&](int lane) { return source(half + lane); })};
  }
  LOCKSTEP_INLINE static T lane(const Values& values, int lane) {
    return lane < half ? Half::lane(values.low, lane) : Half::lane(values.high, lane - half);
  }
  LOCKSTEP_INLINE static Values load(const T* from) {
    return {Half::load(from), Half::load(from + half)};
  }
  LOCKSTEP_INLINE static void store(T* to, const Values& values) {
    Half::store(to, values.low);
    Half::store(to + half, values.high);
  }

  template <class From>
  LOCKSTEP_INLINE static Values convert(const typename Register<From, Width>::Values& values) {
    if constexpr (extent_of<From, Width> == Extent::vectors) {
      return {Half::template convert<From>(values.low), Half::template convert<From>(values.high)};
    } else {
      constexpr std::make_integer_sequence<int, half> lanes;
      return {Half::template convert<From>(part<From, 0>(values, lanes)),
              Half::template convert<From>(part<From, half>(values, lanes))};
    }
  }
  template <class From>
  LOCKSTEP_INLINE static Truths convert_truths(
      const typename Register<From, Width>::Truths& truths) {
    if constexpr (extent_of<From, Width> == Extent::vectors) {
      return {Half::template convert_truths<From>(truths.low),
              Half::template convert_truths<From>(truths.high)};
    } else if constexpr (has_mask_registers) {
      return of_bits(truths);
    } else {
      return Register<BitsOf<T>, Width>::template convert<BitsOf<From>>(truths);
    }
  }
  template <Relation Is>
  LOCKSTEP_INLINE static Truths compare(const Values& a, const Values& b) {
    return {Half::template compare<Is>(a.low, b.low), Half::template compare<Is>(a.high, b.high)};
  }
  LOCKSTEP_INLINE static Truths negate(const Truths& truths) { return ~truths; }
  LOCKSTEP_INLINE static unsigned bits(const Truths& truths) noexcept {
    const unsigned low = Half::bits(truths.low);
    const unsigned high = Half::bits(truths.high);
#if defined(__AVX512BW__) && !LOCKSTEP_GPU_PASS
    // GCC would move each half out of its mask register.
    if constexpr (half == 8) return __builtin_ia32_kunpckhi(high, low);
    if constexpr (half == 16) return __builtin_ia32_kunpcksi(high, low);
#endif
    return low | high << half;
  }
  LOCKSTEP_INLINE static Truths of_bits(unsigned bits) {
    return {Half::of_bits(bits), Half::of_bits(bits >> half)};
  }
  LOCKSTEP_INLINE static bool any(const Truths& truths) {
    return Half::any(truths.low | truths.high);
  }

  LOCKSTEP_INLINE static Values blend(const Truths& truths, const Values& a, const Values& b) {
    return {Half::blend(truths.low, a.low, b.low), Half::blend(truths.high, a.high, b.high)};
  }
  LOCKSTEP_INLINE static Values abs(const Values& x) {
    return {Half::abs(x.low), Half::abs(x.high)};
  }
  LOCKSTEP_INLINE static Values sqrt(const Values& x) {
    return {Half::sqrt(x.low), Half::sqrt(x.high)};
  }

 private:
  template <class From, int First, class Whole, int... Lane>
  LOCKSTEP_INLINE static auto part(Whole whole, std::integer_sequence<int, Lane...> /*lanes*/) {
    return typename Register<From, half>::Values{whole[First + Lane]...};
  }
};

}  // namespace lockstep::detail
