#pragma once

// How a loop's body is called: one index runs across the lanes, and the others are plain.

#include <cstddef>
#include <type_traits>
#include <utility>

#include <lockstep/flow/detail/control/for_method.hpp>
#include <lockstep/flow/detail/views/lane_index.hpp>

namespace lockstep::detail {

/// Only a transform can sort its elements, or merge arms. Statements skip what no lane takes.
constexpr Method in_a_loop(Method method, bool on_cpu) {
  if (!on_cpu || method == Method::branching || method == Method::flattened_scalar) {
    return Method::branching;
  }
  return method == Method::wide || method == Method::wider ? method : Method::skipping;
}

template <Method How, Rounding Round, bool OnCpu, class Widest>
using LoopNumber =
    typename MethodTraits<in_a_loop(How, OnCpu), Round, OnCpu, Widest, Purpose::loop>::Number;

/// The index of the lanes from `first` on.
template <class Number, class Int>
LOCKSTEP_FLAT auto index_from(Int first) {
  if constexpr (is_lanes<Number>) return LaneIndex<Int, typename Number::Group>(first, 1);
  if constexpr (!is_lanes<Number>) return first;
}

template <class Number, class Int, bool IsInLanes>
using BodyIndex = std::conditional_t<IsInLanes, decltype(index_from<Number>(Int{})), Int>;

template <class Body, class Number, class Int, int Rank, class... Results>
struct BodyTraits {
  template <std::size_t InLanes, std::size_t... D>
  static constexpr bool takes(std::index_sequence<D...> /*dimensions*/) {
    return std::is_invocable_v<const Body&, BodyIndex<Number, Int, D == InLanes>...,
                               Like<Number, Results>&...>;
  }

  /// Whether the first index runs across the lanes. It is the policy's fastest, unless only the
  /// one at the other end is a template parameter.
  template <bool FirstIsFastest>
  static constexpr bool first_is_in_lanes() {
    constexpr std::make_index_sequence<Rank> all;
    if constexpr (takes<(FirstIsFastest ? 0 : Rank - 1)>(all)) {
      return FirstIsFastest;
    } else {
      static_assert(
          takes<(FirstIsFastest ? Rank - 1 : 0)>(all),
          "lockstep::for_each: the body must be const and take one index for each "
          "dimension, and then a reference for each result; the types of the first or the "
          "last index, and of the results, must be template parameters");
      return !FirstIsFastest;
    }
  }
};

template <class Number, bool IsInLanes, class Int>
LOCKSTEP_FLAT auto body_index(Int index) {
  if constexpr (IsInLanes) return index_from<Number>(index);
  if constexpr (!IsInLanes) return index;
}

template <std::size_t, class T>
using OnePer = T;

/// The body as Kokkos calls it on a GPU.
template <class Body, class Number, class Int, std::size_t InLanes, class Dimensions>
struct BoundBody;
template <class Body, class Number, class Int, std::size_t InLanes, std::size_t... D>
struct BoundBody<Body, Number, Int, InLanes, std::index_sequence<D...>> {
  Body body;

  template <class... Results>
  LOCKSTEP_FLAT void operator()(OnePer<D, Int>... indices, Results&... results) const {
    body(body_index < Number, D == InLanes > (indices)..., results...);
  }
};

}  // namespace lockstep::detail
