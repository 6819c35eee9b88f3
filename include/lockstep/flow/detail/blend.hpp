#pragma once

// Choosing between two finished values: numbers, lanes, or arrays of them.

#include <cstddef>
#include <type_traits>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/flow/detail/lanes.hpp>

namespace lockstep::detail {

template <class T>
inline constexpr bool is_array = false;
template <class T, std::size_t N>
inline constexpr bool is_array<Kokkos::Array<T, N>> = true;

template <class A, class B>
LOCKSTEP_INLINE auto blend(bool condition, const A& a, const B& b)
  requires(!is_array<A>)
{
  return pick<std::common_type_t<A, B>>(condition, a, b);
}

template <class Real, int Width>
LOCKSTEP_INLINE auto blend(Mask<Real, Width> condition, std::type_identity_t<Lanes<Real, Width>> a,
                           std::type_identity_t<Lanes<Real, Width>> b) {
  return Lanes<Real, Width>::blend(condition, a, b);
}

template <class Condition, class A, class B, std::size_t N>
LOCKSTEP_INLINE auto blend(Condition condition, const Kokkos::Array<A, N>& a,
                           const Kokkos::Array<B, N>& b) {
  Kokkos::Array<decltype(blend(condition, a[0], b[0])), N> result;
  LOCKSTEP_UNROLL
  for (std::size_t i = 0; i < N; ++i) result[i] = blend(condition, a[i], b[i]);
  return result;
}

}  // namespace lockstep::detail
