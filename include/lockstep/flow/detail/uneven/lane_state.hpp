#pragma once

// The states of several elements, as one struct of lanes.

#include <cstddef>
#include <type_traits>
#include <utility>

#include <lockstep/flow/detail/views/structs.hpp>

namespace lockstep::detail {

/// For a state that is a template of one real type.
template <class State>
struct StateTraits {};
template <template <class> class Struct, class T>
struct StateTraits<Struct<T>> {
  using Real = T;
  template <class Other>
  using With = Struct<Other>;
};
template <class T, std::size_t N>
struct StateTraits<Kokkos::Array<T, N>> {
  using Real = T;
  template <class Other>
  using With = Kokkos::Array<Other, N>;
};

template <class State>
concept LaneState = is_lanes<typename StateTraits<State>::Real>;

template <class State>
struct PlainStateOf {
  using type = State;
};
template <LaneState State>
struct PlainStateOf<State> {
  using type =
      typename StateTraits<State>::template With<typename StateTraits<State>::Real::Scalar>;
};
template <class State>
using PlainState = typename PlainStateOf<State>::type;

/// The bytes of one lane of a number.
template <class Number>
LOCKSTEP_INLINE auto lane_bytes(Number& number, int lane) {
  using Byte = std::conditional_t<std::is_const_v<Number>, const char, char>;
  constexpr int size = sizeof(Number) / width_of<std::remove_const_t<Number>>;
  return reinterpret_cast<Byte*>(&number) + lane * size;
}

/// As for_each_number, but with loops over arrays, which may be long.
template <class Visit, class To, class From>
LOCKSTEP_FLAT void for_each_pair(const Visit& visit, To& to, const From& from) {
  if constexpr (is_number<To>) {
    visit(to, from);
  } else if constexpr (is_array<To>) {
    for (std::size_t i = 0; i < member_count<To>; ++i) for_each_pair(visit, to[i], from[i]);
  } else {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (for_each_pair(visit, member<I>(to), member<I>(from)), ...);
    }(std::make_index_sequence<member_count<To>>{});
  }
}

template <LaneState States>
LOCKSTEP_FLAT void put_lane(States& states, int lane, const PlainState<States>& state) {
  const auto put = [&]<class Number>(Number& number, auto plain) {
    static_assert(
        Varying<Number>,
        "lockstep::run_until_done: step is written for lanes, so the state's members must "
        "be of its number type, or of lockstep::Like<Real, int> and the like");
    if constexpr (is_mask<Number>) {
      const unsigned others = lane_bits(number) & ~(1U << lane);
      number.truths = Number::Machine::of_bits(others | (plain ? 1U << lane : 0));
    } else {
      const typename Number::Scalar entry = plain;
      __builtin_memcpy(lane_bytes(number, lane), &entry, sizeof(entry));
    }
  };
  for_each_pair(put, states, state);
}

template <LaneState States>
LOCKSTEP_FLAT PlainState<States> get_lane(const States& states, int lane) {
  const auto get = [&]<class Plain, class Number>(Plain& plain, const Number& number) {
    if constexpr (is_mask<Number>) {
      plain = lane_of(number, lane);
    } else {
      typename Number::Scalar entry;
      __builtin_memcpy(&entry, lane_bytes(number, lane), sizeof(entry));
      plain = static_cast<Plain>(entry);
    }
  };
  PlainState<States> state{};
  for_each_pair(get, state, states);
  return state;
}

}  // namespace lockstep::detail
