#pragma once

// A reduction by a tree whose shape depends only on the number of values. So no thread count or
// device changes the order.

#include <limits>
#include <string>

#include <lockstep/core/detail/launch.hpp>

namespace lockstep::detail {

enum class Fold { sum, minimum, maximum };

inline constexpr Index fold_fan_in = 15;  // not a power of two, whose rows would share cache sets

/// One level of the tree: to[i] combines the values i, i + groups, i + 2 * groups and so on.
template <Fold How, class T>
struct FoldKernel {
  using Limits = std::numeric_limits<T>;
  static constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();

  const T* from;
  Index stride;
  Index size;
  T* to;
  Index groups;

  KOKKOS_FUNCTION void operator()(Index group) const {
    // Minus zero is the identity of sums: 0 + -0 would lose the sign.
    T result = How == Fold::sum       ? static_cast<T>(-0.0)
               : How == Fold::minimum ? T(highest)
                                      : T(lowest);
    T values[fold_fan_in];  // all loads start before the first is needed
    LOCKSTEP_UNROLL
    for (Index j = 0; j < fold_fan_in; ++j) {
      const Index i = group + j * groups;
      values[j] = i < size ? from[i * stride] : result;
    }
    for (const T x : values) {
      const bool is_nan = x != x;  // NOLINT(misc-redundant-expression)
      if constexpr (How == Fold::sum) result += x;
      if constexpr (How == Fold::minimum) result = x < result || is_nan ? x : result;
      if constexpr (How == Fold::maximum) result = x > result || is_nan ? x : result;
    }
    to[group] = How == Fold::sum && size == 0 ? T(0) : result;
  }
};

/// `partials` has room for one value in `fold_fan_in`. It may be `values`, if their stride is 1.
template <Fold How, class Space, class T>
void fold(const Space& space, const T* values, Index stride, Index size, T* partials, T* result) {
  static const std::string name = "Lockstep::reduce";
  const bool is_last = size <= fold_fan_in;
  const Index groups = is_last ? 1 : ceil_div(size, fold_fan_in);
  for_each_index(name, space, groups,
                 FoldKernel<How, T>{values, stride, size, is_last ? result : partials, groups});
  if (!is_last) fold<How>(space, partials, 1, groups, partials, result);
}

}  // namespace lockstep::detail
