#pragma once

// From Views to what the solvers take.

#include <type_traits>

#include <lockstep/dense/detail/dispatch.hpp>
#include <lockstep/dense/detail/factor/routines.hpp>
#include <lockstep/dense/detail/view_adapter.hpp>

namespace lockstep::detail::lu {

/// The scalar type of a solver's matrices, which it holds to what all solvers need.
template <class Space, class A, class... Sides>
struct Checked {
  using type = ScalarOf<A>;

  static_assert(has_tuned_kernels<type>,
                "lockstep's solvers take float, double and their complex types");
  static_assert(rank_of<A> == 2, "lockstep's solvers take an A of rank 2");
  static_assert(((rank_of<Sides> == 1 || rank_of<Sides> == 2) && ...),
                "lockstep's solvers take right-hand sides of rank 1 or 2");
  static_assert((std::is_same_v<ScalarOf<Sides>, type> && ...),
                "lockstep's solvers take matrices of one scalar type");
  static_assert((can_access<Space, A> && ... && can_access<Space, Sides>),
                "lockstep's solvers need an execution space that can access all matrices");
};

template <class Int, class Space, class View>
Pivots<Int> pivots_of(const View& view) {
  static_assert(rank_of<View> == 1 && std::is_same_v<typename View::non_const_value_type, int>,
                "lockstep's solvers take pivots as a View of int of rank 1");
  static_assert(std::is_const_v<Int> || is_writable<View>,
                "lockstep: pivots must not be a View of const");
  static_assert(can_access<Space, View>,
                "lockstep: the execution space must be able to access the pivots");
  return matrix_of<Int>(view);
}

}  // namespace lockstep::detail::lu
