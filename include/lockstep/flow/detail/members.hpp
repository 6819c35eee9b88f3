#pragma once

// Looking inside the values that kernels pass around: numbers, arrays and plain structs.

#include <cstddef>
#include <type_traits>
#include <utility>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/core/detail/tuple.hpp>
#include <lockstep/flow/detail/operators.hpp>

namespace lockstep::detail {

template <class T>
inline constexpr bool is_array = std::is_array_v<T>;
template <class T, std::size_t N>
inline constexpr bool is_array<Kokkos::Array<T, N>> = true;

/// Conditions count as numbers here.
template <class T>
inline constexpr bool is_number = PlainNumber<T> || Varying<T>;

/// Stands for the value of an arm that returns none.
struct Nothing {};

/// A struct has as many members as it takes pairs of braces.
template <class T>
constexpr std::size_t count_members() {
#define LOCKSTEP_TAKES(...) (requires { T{__VA_ARGS__}; } ? 1 : 0)
#define LOCKSTEP_THREE_MORE(...)                                          \
  LOCKSTEP_TAKES(__VA_ARGS__, {}) + LOCKSTEP_TAKES(__VA_ARGS__, {}, {}) + \
      LOCKSTEP_TAKES(__VA_ARGS__, {}, {}, {})
  return (std::is_empty_v<T> ? 0 : 1) + LOCKSTEP_THREE_MORE({}) +
         LOCKSTEP_THREE_MORE({}, {}, {}, {}) + LOCKSTEP_THREE_MORE({}, {}, {}, {}, {}, {}, {}) +
         LOCKSTEP_THREE_MORE({}, {}, {}, {}, {}, {}, {}, {}, {}, {});
#undef LOCKSTEP_THREE_MORE
#undef LOCKSTEP_TAKES
}

template <class T>
inline constexpr std::size_t member_count = [] {
  if constexpr (std::is_array_v<T>) {
    return std::extent_v<T>;
  } else if constexpr (is_array<T>) {
    return T::size();
  } else {
    static_assert(std::is_aggregate_v<T> && count_members<T>() <= 12,
                  "lockstep: a value must be a number, an array, or a struct with no "
                  "constructor and at most 12 members, all public");
    return count_members<T>();
  }
}();

template <std::size_t I, class T>
LOCKSTEP_FLAT auto& member(T& whole) {
  constexpr std::size_t count = member_count<std::remove_const_t<T>>;
#define LOCKSTEP_MEMBERS(n, ...)   \
  else if constexpr (count == n) { \
    auto& [__VA_ARGS__] = whole;   \
    return nth<I>(__VA_ARGS__);    \
  }
  if constexpr (is_array<std::remove_const_t<T>>) return whole[I];
  LOCKSTEP_MEMBERS(1, a)
  LOCKSTEP_MEMBERS(2, a, b)
  LOCKSTEP_MEMBERS(3, a, b, c)
  LOCKSTEP_MEMBERS(4, a, b, c, d)
  LOCKSTEP_MEMBERS(5, a, b, c, d, e)
  LOCKSTEP_MEMBERS(6, a, b, c, d, e, f)
  LOCKSTEP_MEMBERS(7, a, b, c, d, e, f, g)
  LOCKSTEP_MEMBERS(8, a, b, c, d, e, f, g, h)
  LOCKSTEP_MEMBERS(9, a, b, c, d, e, f, g, h, i)
  LOCKSTEP_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
  LOCKSTEP_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
  LOCKSTEP_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
#undef LOCKSTEP_MEMBERS
}

/// Calls visit(position, numbers...) with the first number of each value, then the second, and so
/// on. Positions, and the count that it returns, are integral_constants.
template <std::size_t Before = 0, std::size_t I = 0, class Visit, class First, class... Rest>
LOCKSTEP_FLAT auto for_each_number(const Visit& visit, First& first, Rest&... rest) {
  using T = std::remove_const_t<First>;
  if constexpr (is_number<T>) {
    visit(std::integral_constant<std::size_t, Before>{}, first, rest...);
    return std::integral_constant<std::size_t, Before + 1>{};
  } else if constexpr (I < member_count<T>) {
    auto count = for_each_number<Before>(visit, member<I>(first), member<I>(rest)...);
    return for_each_number<decltype(count)::value, I + 1>(visit, first, rest...);
  } else {
    return std::integral_constant<std::size_t, Before>{};
  }
}

struct Ignore {
  template <class... Ts>
  LOCKSTEP_FLAT void operator()(const Ts&... /*anything*/) const {}
};

template <class T>
inline constexpr std::size_t number_count =
    decltype(for_each_number(Ignore{}, std::declval<const T&>()))::value;

}  // namespace lockstep::detail
