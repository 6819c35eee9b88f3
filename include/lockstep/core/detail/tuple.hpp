#pragma once

// As much of std::tuple as kernels need. The standard one is not callable on a GPU.

#include <cstddef>
#include <utility>

#include <lockstep/core/detail/macros.hpp>

namespace lockstep::detail {

template <std::size_t I, class T>
struct Slot {
  T item;
};

template <class Indices, class... Ts>
struct Slots;
template <std::size_t... I, class... Ts>
struct Slots<std::index_sequence<I...>, Ts...> : Slot<I, Ts>... {
  static constexpr std::size_t size = sizeof...(Ts);

  Slots()
    requires(size > 0)
  = default;
  LOCKSTEP_FLAT explicit Slots(const Ts&... items) : Slot<I, Ts>{items}... {}

  /// function(items...)
  template <class Function>
  LOCKSTEP_FLAT auto unpack(const Function& function) const {  // NOLINT(modernize-use-nodiscard)
    return function(Slot<I, Ts>::item...);
  }
};

template <class... Ts>
struct Tuple : Slots<std::index_sequence_for<Ts...>, Ts...> {
  using Slots<std::index_sequence_for<Ts...>, Ts...>::Slots;
};

template <class... Ts>
LOCKSTEP_FLAT Tuple<Ts...> tuple_of(const Ts&... items) {
  return Tuple<Ts...>(items...);
}

template <std::size_t I, class T>
LOCKSTEP_FLAT const T& item(const Slot<I, T>& slot) {
  return slot.item;
}

template <std::size_t I, class T>
LOCKSTEP_FLAT T& item(Slot<I, T>& slot) {
  return slot.item;
}

template <std::size_t I, class First, class... Rest>
LOCKSTEP_FLAT auto& nth(First& first, Rest&... rest) {
  if constexpr (I == 0) {
    return first;
  } else {
    return nth<I - 1>(rest...);
  }
}

/// The position of the true flag that has N true ones before it.
template <std::size_t N, bool... Flags>
inline constexpr std::size_t position_of_true = [] {
  constexpr bool flags[] = {Flags...};
  std::size_t position = 0;
  for (std::size_t seen = flags[0]; seen <= N; seen += flags[position]) ++position;
  return position;
}();

/// Calls `function` with those items whose flag is true.
template <bool... Keep, class Function, class... Ts>
LOCKSTEP_FLAT auto with_those(const Function& function, const Ts&... items) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) LOCKSTEP_FLAT_LINK {
    return function(nth<position_of_true<I, Keep...>>(items...)...);
  }(std::make_index_sequence<(Keep + ... + 0)>{});
}

}  // namespace lockstep::detail
