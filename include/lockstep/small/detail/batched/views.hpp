#pragma once

// From the Views of a batched solver to the arguments of its job.

#include <type_traits>

#include <lockstep/dense/detail/batched/views.hpp>
#include <lockstep/small/detail/batched/dispatch.hpp>

namespace lockstep::detail::small {

/// Views of a batch, held to what all solvers need. Their numbers are those of `A`.
template <class Space, class A>
struct BatchViews {
  using T = ScalarOf<A>;
  static_assert(has_tuned_kernels<T>,
                "lockstep's batched solvers take float, double and their complex types");

  template <class Entry, bool IsWritten, int... Ranks, class View>
  static Stored<Entry> each_of(const View& view) {
    static_assert(std::is_same_v<ScalarOf<View>, std::remove_const_t<Entry>>,
                  "lockstep's batched solvers take one scalar type, and pivots and info of int");
    static_assert(!IsWritten || is_writable<View>,
                  "lockstep: what a batched solver overwrites must not be a View of const");
    static_assert(can_access<Space, View>,
                  "lockstep: the execution space must be able to access all Views of a batch");
    require_rank<Ranks...>(view);
    return batched::each_of<Entry>(view);
  }

  template <bool IsWritten = true, class View>
  static Stored<T> matrices(const View& view) {
    static_assert(has_rank<View, 3>, "lockstep: A of a batched solver must have rank 3");
    return each_of<T, IsWritten, 3>(view);
  }
  template <class View>
  static Stored<T> sides(const View& view) {
    static_assert(has_rank<View, 2, 3>, "lockstep: B of a batched solver must have rank 2 or 3");
    return each_of<T, true, 2, 3>(view);
  }
  template <class Entry, bool IsWritten = true, class View>
  static Stored<Entry> vectors(const View& view) {
    static_assert(has_rank<View, 2>,
                  "lockstep: the pivots, eigenvalues and diagonals of a batch must have rank 2");
    return each_of<Entry, IsWritten, 2>(view);
  }
  template <class View>
  static Stored<int> ints(const View& view) {
    static_assert(has_rank<View, 1>, "lockstep: the info and ranks of a batch must have rank 1");
    return each_of<int, true, 1>(view);
  }
};

}  // namespace lockstep::detail::small
