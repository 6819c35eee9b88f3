#pragma once

// From Views to what the solvers take.

#include <type_traits>

#include <lockstep/dense/detail/dispatch.hpp>
#include <lockstep/dense/detail/factor/routines.hpp>
#include <lockstep/dense/detail/view_adapter.hpp>

namespace lockstep::detail::lu {

template <class Int, class Space, class View>
Pivots<Int> pivots_of(const View& view) {
  static_assert(has_rank<View, 1> && std::is_same_v<typename View::non_const_value_type, int>,
                "lockstep's solvers take pivots as a View of int of rank 1");
  static_assert(std::is_const_v<Int> || is_writable<View>,
                "lockstep: pivots must not be a View of const");
  static_assert(can_access<Space, View>,
                "lockstep: the execution space must be able to access the pivots");
  require_rank<1>(view);
  return matrix_of<Int>(view);
}

}  // namespace lockstep::detail::lu

namespace lockstep::detail::qr {

template <class T, class View>
Matrix<T> tau_of(const View& view) {
  static_assert(has_rank<View, 1>, "lockstep's solvers take tau as a View of rank 1");
  require_rank<1>(view);
  return matrix_of<T>(view);
}

}  // namespace lockstep::detail::qr
