#pragma once

// Many small systems, of order 256 at most. Views may have any layouts, with the batch index
// first. A wrong argument throws Error before anything is written. The work is queued on `space`,
// like a Kokkos::parallel_for.

#include <type_traits>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/batched/launch_systems.hpp>

namespace lockstep {

/// getrf on each square A(i, :, :), with its pivots in pivots(i, :). info(i) becomes 0, or else the
/// first column, counted from 1, whose pivot is zero or not finite.
template <detail::ExecutionSpace Space, detail::AnyView A, detail::AnyView Pivots,
          detail::AnyView Info>
void getrf_batched(const Space& space, const A& a, const Pivots& pivots, const Info& info) {
  using namespace detail;
  using T = ScalarOf<A>;
  static_assert(
      rank_of<A> == 3 && has_tuned_kernels<T>,
      "lockstep::getrf_batched: A must have rank 3, and hold float, double or their complex types");
  static_assert(batched::holds_ints<Pivots, 2> && batched::holds_ints<Info, 1>,
                "lockstep::getrf_batched: pivots and info must be Views of int, of ranks 2 and 1");
  static_assert(is_writable<A> && is_writable<Pivots> && is_writable<Info>,
                "lockstep::getrf_batched: no argument may be a View of const");
  static_assert(can_access<Space, A> && can_access<Space, Pivots> && can_access<Space, Info>,
                "lockstep::getrf_batched: the execution space must be able to access all Views");
  const batched::BatchLu<T> job{batched::each_of<T>(a), batched::each_of<int>(pivots),
                                batched::each_of<int>(info)};
  batched::check_getrf(job.a.footprint(), job.pivots.footprint(), job.faults.footprint());
  batched::launch_getrf(space, job);
}

/// getrs on each system. B has rank 3, or rank 2 for one right-hand side each. A singular system's
/// solution is of no use.
template <detail::ExecutionSpace Space, detail::AnyView A, detail::AnyView Pivots,
          detail::AnyView B>
void getrs_batched(const Space& space, const char* trans, const A& a, const Pivots& pivots,
                   const B& b) {
  using namespace detail;
  using T = ScalarOf<A>;
  static_assert(
      rank_of<A> == 3 && has_tuned_kernels<T>,
      "lockstep::getrs_batched: A must have rank 3, and hold float, double or their complex types");
  static_assert(batched::holds_ints<Pivots, 2>,
                "lockstep::getrs_batched: pivots must be a View of int of rank 2");
  static_assert(
      (rank_of<B> == 2 || rank_of<B> == 3) && std::is_same_v<ScalarOf<B>, T> && is_writable<B>,
      "lockstep::getrs_batched: B must have rank 2 or 3, and A's scalar type without const");
  static_assert(can_access<Space, A> && can_access<Space, Pivots> && can_access<Space, B>,
                "lockstep::getrs_batched: the execution space must be able to access all Views");
  batched::BatchSolve<T> job{Op::none, batched::each_of<const T>(a),
                             batched::each_of<const int>(pivots), batched::each_of<T>(b)};
  job.op = batched::check_getrs(trans, job.factors.footprint(), job.pivots.footprint(),
                                job.b.footprint());
  batched::launch_getrs(space, job);
}

// The same, on the default instance of A's execution space.

template <detail::AnyView A, detail::AnyView Pivots, detail::AnyView Info>
void getrf_batched(const A& a, const Pivots& pivots, const Info& info) {
  lockstep::getrf_batched(typename A::execution_space(), a, pivots, info);
}

template <detail::AnyView A, detail::AnyView Pivots, detail::AnyView B>
void getrs_batched(const char* trans, const A& a, const Pivots& pivots, const B& b) {
  lockstep::getrs_batched(typename A::execution_space(), trans, a, pivots, b);
}

}  // namespace lockstep
