#pragma once

// Loads and stores that touch only the memory of some lanes, given one bit for each. The addresses
// of the others may be invalid.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <lockstep/core/detail/halves.hpp>

namespace lockstep::detail {

/// Whether the machine has these instructions for `Width` adjacent values of type T.
template <class T, int Width>
inline constexpr bool has_masked_access =
#if defined(__AVX__)
    sizeof(T) >= 4 && Width * sizeof(T) >= 16 && !LOCKSTEP_GPU_PASS;
#else
    false;
#endif

template <class T, int Width, class Machine = Register<T, Width>>
LOCKSTEP_INLINE typename Machine::Values masked_load(const T* from, unsigned bits) {
  typename Machine::Values values;
  if constexpr (is_halves<decltype(values)>) {
    values = {masked_load<T, Width / 2>(from, bits),
              masked_load<T, Width / 2>(from + Width / 2, bits >> Width / 2)};
  } else {
#if defined(__AVX__) && !LOCKSTEP_GPU_PASS
    const auto& memory = *reinterpret_cast<const typename Machine::Unaligned*>(from);
    if constexpr (sizeof(values) == 64) {
      const auto lanes = static_cast<std::uint16_t>(bits);
      if constexpr (sizeof(T) == 4) {
        asm("vmovups %2, %0%{%1%}%{z%}" : "=v"(values) : "Yk"(lanes), "m"(memory));
      }
      if constexpr (sizeof(T) == 8) {
        asm("vmovupd %2, %0%{%1%}%{z%}" : "=v"(values) : "Yk"(lanes), "m"(memory));
      }
    } else {
      const auto lanes = TruthsInVector<T, Width>::of_bits(bits);
      if constexpr (sizeof(T) == 4) {
        asm("vmaskmovps %2, %1, %0" : "=x"(values) : "x"(lanes), "m"(memory));
      }
      if constexpr (sizeof(T) == 8) {
        asm("vmaskmovpd %2, %1, %0" : "=x"(values) : "x"(lanes), "m"(memory));
      }
    }
#endif
  }
  return values;
}

template <class T, int Width, class Machine = Register<T, Width>>
LOCKSTEP_INLINE void masked_store(T* to, unsigned bits, const typename Machine::Values& values) {
  if constexpr (is_halves<typename Machine::Values>) {
    masked_store<T, Width / 2>(to, bits, values.low);
    masked_store<T, Width / 2>(to + Width / 2, bits >> Width / 2, values.high);
  } else {
#if defined(__AVX__) && !LOCKSTEP_GPU_PASS
    auto& memory = *reinterpret_cast<typename Machine::Unaligned*>(to);
    if constexpr (sizeof(values) == 64) {
      const auto lanes = static_cast<std::uint16_t>(bits);
      if constexpr (sizeof(T) == 4) {
        asm("vmovups %2, %0%{%1%}" : "+m"(memory) : "Yk"(lanes), "v"(values));
      }
      if constexpr (sizeof(T) == 8) {
        asm("vmovupd %2, %0%{%1%}" : "+m"(memory) : "Yk"(lanes), "v"(values));
      }
    } else {
      const auto lanes = TruthsInVector<T, Width>::of_bits(bits);
      if constexpr (sizeof(T) == 4) {
        asm("vmaskmovps %2, %1, %0" : "+m"(memory) : "x"(lanes), "x"(values));
      }
      if constexpr (sizeof(T) == 8) {
        asm("vmaskmovpd %2, %1, %0" : "+m"(memory) : "x"(lanes), "x"(values));
      }
    }
#endif
  }
}

}  // namespace lockstep::detail
