#pragma once

// What gemm_in_thread and gemm_in_team share: their checks, and their product as a batch of one.

#include <type_traits>

#include <lockstep/dense/detail/batched/tiles.hpp>
#include <lockstep/dense/detail/batched/views.hpp>

namespace lockstep::detail::batched {

template <char Letter>
inline constexpr bool names_op = Letter == 'N' || Letter == 'T' || Letter == 'C';

template <char Letter>
inline constexpr Op op_named = Letter == 'N'   ? Op::none
                               : Letter == 'T' ? Op::transpose
                                               : Op::conjugate_transpose;

/// An extent of op(View), or 0 if it is not known at compile time.
template <class View, int Axis, char Letter = 'N'>
inline constexpr Index fixed_extent = View::static_extent(Letter == 'N' ? Axis : 1 - Axis);

template <Index X, Index Y>
inline constexpr bool may_agree = X == 0 || Y == 0 || X == Y;

/// The side of a tile: at most `Most`, and less if that wastes less of a fixed extent.
template <Index Fixed, int Most>
inline constexpr int tile_side =
    Fixed == 0 ? Most : static_cast<int>(ceil_div(Fixed, ceil_div(Fixed, Most)));

template <char TransA, char TransB, class A, class B, class C>
LOCKSTEP_INLINE Batch<ScalarOf<C>> product_of(const typename C::non_const_value_type& alpha,
                                              const A& a, const B& b,
                                              const typename C::non_const_value_type& beta,
                                              const C& c) {
  using T = ScalarOf<C>;
  static_assert(names_op<TransA> && names_op<TransB>,
                "lockstep: the operations of a gemm in a kernel must be 'N', 'T' or 'C'");
  static_assert(rank_of<A> == 2 && rank_of<B> == 2 && rank_of<C> == 2,
                "lockstep: A, B and C of a gemm in a kernel must be Views of rank 2");
  static_assert(std::is_same_v<ScalarOf<A>, T> && std::is_same_v<ScalarOf<B>, T>,
                "lockstep: A, B and C of a gemm in a kernel must have the same scalar type");
  static_assert(is_writable<C>, "lockstep: C of a gemm in a kernel must not be a View of const");
  static_assert(
      may_agree<fixed_extent<A, 0, TransA>, fixed_extent<C, 0>> &&
          may_agree<fixed_extent<A, 1, TransA>, fixed_extent<B, 0, TransB>> &&
          may_agree<fixed_extent<B, 1, TransB>, fixed_extent<C, 1>>,
      "lockstep: the static extents of a gemm in a kernel must be m x k, k x n and m x n");

  constexpr int a_rows = TransA == 'N' ? 0 : 1;
  constexpr int b_rows = TransB == 'N' ? 0 : 1;
  if (a.extent(a_rows) != c.extent(0) || a.extent(1 - a_rows) != b.extent(b_rows) ||
      b.extent(1 - b_rows) != c.extent(1)) {
    Kokkos::abort(
        "lockstep: op(A), op(B) and C of a gemm in a kernel must be m x k, k x n and m x n");
  }
  const Stored<T> result = stored_in<T>(c, 1);
  const Extents extents{1, result.rows, result.cols, static_cast<Index>(b.extent(b_rows))};
  return {extents,
          extents.k == 0 ? T(0) : weight_for<C>(alpha),
          stored_in<const T>(a, 1).under(op_named<TransA>),
          stored_in<const T>(b, 1).under(op_named<TransB>),
          weight_for<C>(beta),
          result.under(Op::none)};
}

}  // namespace lockstep::detail::batched
