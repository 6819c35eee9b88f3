#pragma once

// An epilogue's arguments, each as a matrix of C's shape.

#include <tuple>

#include <lockstep/dense/detail/view_adapter.hpp>
#include <lockstep/flow/detail/method.hpp>
#include <lockstep/fused/detail/epilogue_checks.hpp>

namespace lockstep::detail {

/// A vector that is repeated to fill a matrix.
template <class View>
struct BroadcastVector {
  using memory_space = typename View::memory_space;
  using non_const_value_type = typename View::non_const_value_type;

  View values;
  bool per_row;
};

template <class T>
inline constexpr bool is_epilogue_argument = false;
template <ViewLike View>
inline constexpr bool is_epilogue_argument<View> = has_rank<View, 2>;
template <class View>
inline constexpr bool is_epilogue_argument<BroadcastVector<View>> = true;

template <Method How, bool Exact, class Kernel, class... Arguments>
struct FlowEpilogue {
  Kernel kernel;
  std::tuple<Arguments...> arguments;
};

/// Throws Error if argument `number`, counted from 1, does not suit C.
template <ViewLike View>
auto checked_matrix(const View& view, int number, const Footprint& c) {
  require_rank<2>(view);
  const auto matrix = matrix_of<typename View::const_value_type>(view);
  check_epilogue_matrix(number, matrix.footprint(), c);
  return matrix;
}

template <class View>
auto checked_matrix(const BroadcastVector<View>& spread, int number, const Footprint& c) {
  using T = typename View::const_value_type;
  const View& values = spread.values;
  require_rank<1>(values);
  const Index stride = stride_in(values, 0);
  const Footprint vector{values.data(), sizeof(T), static_cast<Index>(values.extent(0)), stride};
  check_epilogue_vector(number, spread.per_row, vector, c);
  const Strides strides{spread.per_row ? stride : 0, spread.per_row ? 0 : stride};
  return Matrix<T>{values.data(), c.rows, c.cols, strides};
}

}  // namespace lockstep::detail
