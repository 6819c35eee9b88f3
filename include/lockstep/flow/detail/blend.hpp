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

template <class T>
inline constexpr bool is_number = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;
template <class Real, int Width>
inline constexpr bool is_number<Lanes<Real, Width>> = true;

/// The type of a choice between A and B.
template <class Condition, class A, class B>
struct Choice {
  using type = std::common_type_t<A, B>;
};
template <class Real, int Width, class A, class B>
struct Choice<Mask<Real, Width>, A, B> {
  using type = Lanes<Real, Width>;
};

template <class Condition, class A, class B>
LOCKSTEP_INLINE auto blend(Condition condition, const A& a, const B& b) {
  // The result would be an integer when branching but real in lanes, and they divide differently.
  static_assert(!std::is_integral_v<A> || !std::is_integral_v<B>,
                "lockstep: a choice between two integers is not supported; write Real(1) for 1");
  static_assert(is_number<A> && is_number<B>,
                "lockstep: a choice must be between numbers, or between Kokkos::Arrays of them");
  using Result = typename Choice<Condition, A, B>::type;
  if constexpr (std::is_integral_v<Condition>) {
    return pick<Result>(condition, a, b);
  } else {
    return Result::blend(condition, a, b);
  }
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
