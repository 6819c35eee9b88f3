#pragma once

// From a View and indices, some of which differ between lanes, to an entry.

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <lockstep/flow/detail/views/lane_index.hpp>
#include <lockstep/flow/detail/views/reference.hpp>

namespace lockstep::detail {

#if defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
inline constexpr bool checks_bounds = true;
#else
inline constexpr bool checks_bounds = false;
#endif

template <class I>
using PlainIndex = decltype(lane_of(std::declval<I>(), 0));

/// The bytes between neighbours along dimension D, if the type says that they are adjacent.
template <class Source, std::size_t D>
inline constexpr Index static_unit = 0;
template <AnyView View, std::size_t D>
  requires(std::is_same_v<typename View::array_layout, Kokkos::LayoutLeft> && D == 0) ||
              (std::is_same_v<typename View::array_layout, Kokkos::LayoutRight> &&
               D + 1 == rank_of<View>)
inline constexpr Index static_unit<View, D> = sizeof(typename View::value_type);

/// Each address follows from those at 0 and 1. From rank 3 on, the compiler cannot work out that
/// their distance is a constant, so a View's layout is asked first.
template <class Group, class Source, class At, std::size_t... D, class... Indices>
LOCKSTEP_FLAT auto strided_addresses(const At& at, std::index_sequence<D...> /*dimensions*/,
                                     const Indices&... indices) {
  const auto address = [&](std::size_t one_at) {
    const auto plain = [&]<class I>(const I& index,
                                    [[maybe_unused]] std::size_t d) -> PlainIndex<I> {
      if constexpr (is_lane_index<I>) return d == one_at ? 1 : 0;
      if constexpr (!is_lane_index<I>) return index;
    };
    return &at(plain(indices, D)...);
  };
  auto* const origin = address(sizeof...(D));
  using T = std::remove_pointer_t<decltype(address(0))>;
  Strided<T, Group> result{origin, 0};
  const auto advance = [&]<std::size_t Along, class I>(std::index_sequence<Along>,
                                                       [[maybe_unused]] const I& index) {
    if constexpr (is_lane_index<I>) {
      Index unit = static_unit<Source, Along>;
      if constexpr (static_unit<Source, Along> == 0) {
        unit = moved<const char>(address(Along), 0) - moved<const char>(origin, 0);
      }
      result.first = moved<T>(result.first, unit * index.offset());
      result.stride += unit * index.step();
    }
  };
  (advance(std::index_sequence<D>{}, indices), ...);
  return result;
}

/// Dead lanes get entry 0. So do those outside a View, as both sides of && and || are evaluated.
template <class Group, class Source, class At, class... Indices>
LOCKSTEP_FLAT auto scattered_addresses(const Source& source, const At& at,
                                       const Indices&... indices) {
  const MaskOf<Group> usable = [&]() -> MaskOf<Group> {
    if constexpr (ViewLike<Source> && !checks_bounds) {
      return live_lanes<Group>() && is_inside(source, expression_value(indices)...);
    } else {
      return live_lanes<Group>();
    }
  }();
  const auto made_safe = [&]<class I>(const I& index) {
    if constexpr (Varying<I>) return Common<I>::blend(usable, index, 0);
    if constexpr (!Varying<I>) return any_lane(usable) ? index : I{};
  };
  return [&](const auto&... safe) {
    Scattered<std::remove_reference_t<decltype(at(lane_of(safe, 0)...))>, Group> result;
    LOCKSTEP_UNROLL
    for (int lane = 0; lane < Group::width; ++lane) {
      result.entries[lane] = &at(lane_of(safe, lane)...);
    }
    return result;
  }(made_safe(indices)...);
}

/// at(indices...), where `at` reaches into `source` and takes only plain indices.
template <bool IsConst, class Source, class At, class... Indices>
LOCKSTEP_FLAT decltype(auto) entry_at(const Source& source, const At& at,
                                      const Indices&... indices) {
  using Group = typename Common<Indices...>::Group;
  static_assert(std::numeric_limits<Common<Indices...>>::is_integer,
                "lockstep: an index must be an integer, such as a lockstep::Like<Real, int>");
  static_assert(std::is_lvalue_reference_v<decltype(at(lane_of(indices, 0)...))>,
                "lockstep::lanes: the View's entries must be plain references; for atomic updates, "
                "use lockstep::atomic_add");
  const auto addresses = [&] {
    if constexpr (((is_lane_index<Indices> || PlainNumber<Indices>) && ...) && !checks_bounds) {
      return strided_addresses<Group, Source>(at, std::index_sequence_for<Indices...>{},
                                              indices...);
    } else {
      return scattered_addresses<Group>(source, at, indices...);
    }
  }();
  using Addresses = std::remove_const_t<decltype(addresses)>;
  using Value = decltype(load_entry<Group>(addresses));
  if constexpr (IsConst || std::is_const_v<typename Addresses::Scalar>) {
    using Result = const Value;  // so that no assignment to a member is lost
    return Result(load_entry<Group>(addresses));
  } else if constexpr (is_lanes<Value>) {
    using Result = const LaneReference<Value, InMemory<Addresses>>;
    return Result(load_entry<Group>(addresses), {addresses});
  } else {
    using Result = const StructReference<Value, Addresses>;
    return Result(load_entry<Group>(addresses), addresses);
  }
}

template <class Array>
inline constexpr std::size_t length_of = Array::size();
template <class T, std::size_t N>
inline constexpr std::size_t length_of<T[N]> = N;

/// Stores in a local array of lanes, each lane at its own index.
template <class Array, class Int>
struct InArray {
  using Scalar = typename std::remove_cvref_t<decltype(std::declval<Array&>()[0])>::Scalar;
  Array* array;
  Int index;

  template <class Number>
  LOCKSTEP_FLAT void store(const Number& number) const {
    for (std::size_t n = 0; n < length_of<Array>; ++n) {
      (*array)[n] = Number::blend(index == static_cast<int>(n), number, (*array)[n]);
    }
  }
};

}  // namespace lockstep::detail
