#pragma once

// Many square systems, by LU with partial pivoting. Views may have any layouts, with the batch
// index first, and B has rank 3, or rank 2 for one right-hand side each. A wrong argument throws
// Error before anything is written. The work is queued on `space`, like a Kokkos::parallel_for.

#include <lockstep/dense/batch_sizes.hpp>
#include <lockstep/small/detail/batched/views.hpp>

namespace lockstep {

/// getrf on each A(i, :, :), with its pivots in pivots(i, :). info(i) becomes 0, or else the first
/// column, counted from 1, whose pivot is zero or not finite.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike Pivots,
          detail::ViewLike Info>
void getrf_batched(const Space& space, const A& a, const Pivots& pivots, const Info& info,
                   const BatchSizes& sizes = {}) {
  using namespace detail::small;
  using Views = BatchViews<Space, A>;
  dispatch(space, Jobs<typename Views::T>::getrf({{Views::matrices(a)},
                                                  Views::template vectors<int>(pivots),
                                                  Views::ints(info),
                                                  sizes.on<Space>()}));
}

/// getrs on each system. A singular system's solution is of no use.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike Pivots,
          detail::ViewLike B>
void getrs_batched(const Space& space, const char* trans, const A& a, const Pivots& pivots,
                   const B& b, const BatchSizes& sizes = {}) {
  using namespace detail::small;
  using Views = BatchViews<Space, A>;
  dispatch(space, Jobs<typename Views::T>::getrs(
                      trans, {.numbers = {Views::template matrices<false>(a), Views::sides(b)},
                              .ints = Views::template vectors<int, false>(pivots),
                              .sizes = sizes.on<Space>()}));
}

/// getrf_batched and then getrs_batched.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B,
          detail::ViewLike Pivots, detail::ViewLike Info>
void gesv_batched(const Space& space, const A& a, const B& b, const Pivots& pivots,
                  const Info& info, const BatchSizes& sizes = {}) {
  using namespace detail::small;
  using Views = BatchViews<Space, A>;
  const auto jobs = Jobs<typename Views::T>::gesv({{Views::matrices(a), Views::sides(b)},
                                                   Views::template vectors<int>(pivots),
                                                   Views::ints(info),
                                                   sizes.on<Space>()});
  dispatch(space, jobs.factor);
  dispatch(space, jobs.solve);
}

// The same, on the default instance of A's execution space.

template <detail::ViewLike A, class... Rest>
void getrf_batched(const A& a, const Rest&... rest) {
  lockstep::getrf_batched(typename A::execution_space(), a, rest...);
}

template <detail::ViewLike A, class... Rest>
void getrs_batched(const char* trans, const A& a, const Rest&... rest) {
  lockstep::getrs_batched(typename A::execution_space(), trans, a, rest...);
}

template <detail::ViewLike A, class... Rest>
void gesv_batched(const A& a, const Rest&... rest) {
  lockstep::gesv_batched(typename A::execution_space(), a, rest...);
}

}  // namespace lockstep
