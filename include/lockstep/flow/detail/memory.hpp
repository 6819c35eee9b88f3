#pragma once

// Reading and writing Views at indices that differ from lane to lane.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/flow/detail/operators.hpp>

namespace lockstep::detail {

/// A bool is read as an int, and then becomes a condition.
template <class T, class Number>
LOCKSTEP_FLAT auto as_argument(Number number) {
  if constexpr (std::is_same_v<const T, const bool>) {
    return number != 0;
  } else {
    return number;
  }
}

/// Of the types of a kernel's Views, the one that sets how many elements a vector holds.
template <class... Ts>
using WidestOf = std::conditional_t<
    (std::is_same_v<Ts, double> || ...), double,
    std::conditional_t<((sizeof(Ts) == 8) || ...), std::int64_t,
                       std::conditional_t<(std::is_same_v<Ts, float> || ...), float, int>>>;

template <int Width, class Visit>
LOCKSTEP_FLAT void for_each_lane(unsigned lanes, const Visit& visit) {
  if constexpr (Width == 1 || LOCKSTEP_GPU_PASS) {
    if (lanes != 0) visit(0);
  } else {
    for (; lanes != 0; lanes &= lanes - 1) visit(lowest_bit(lanes));
  }
}

/// view(indices...) in the live lanes. The indices of the others may be anything.
template <class Number, class Condition, class View, class... Indices>
LOCKSTEP_FLAT Number gather(Condition live, const View& view, Indices... indices) {
  if constexpr (width_of<Number> == 1) {
    return any_lane(live) ? Number(view(lane_of(indices, 0)...)) : Number(0);
  } else {
    // To skip the dead lanes would be to branch on the data, so they read the first entry.
    const auto read = [&](auto... safe) {
      return generate<Number>([&](int lane) { return view(lane_of(safe, lane)...); });
    };
    const auto made_safe = [&]<class I>(I index) {
      if constexpr (is_lanes<I>) return I::blend(live, index, typename I::Scalar{0});
      if constexpr (!is_lanes<I>) return pick<Index>(any_lane(live), index, 0);
    };
    return view.size() > 0 ? read(made_safe(indices)...) : Number(0);
  }
}

/// Calls update(address, value) for each live lane, in the order of the lanes.
template <int Width, class Update, class Condition, class View, class Number, class... Indices>
LOCKSTEP_FLAT void scatter(const Update& update, Condition live, const View& view, Number value,
                           Indices... indices) {
  for_each_lane<Width>(lane_bits(live), [&](int lane) {
    update(&view(lane_of(indices, lane)...),
           static_cast<typename View::value_type>(lane_of(value, lane)));
  });
}

/// A negative index becomes too large, so that one comparison tests both of its bounds.
template <class Int>
LOCKSTEP_FLAT auto as_unsigned(Int index) {
  return Like<Int, std::make_unsigned_t<Promoted<decltype(lane_of(index, 0))>>>(index);
}

template <class View, class... Indices>
LOCKSTEP_FLAT auto is_inside(const View& view, Indices... indices) {
  const auto below = []<class I>(I index, Index extent) {
    return as_unsigned(index) < decltype(as_unsigned(index))(extent);
  };
  return [&]<std::size_t... D>(std::index_sequence<D...>) {
    return (below(indices, view.extent(D)) && ...);
  }(std::index_sequence_for<Indices...>{});
}

}  // namespace lockstep::detail
