#pragma once

// LU with partial pivoting, written once above level 3. Arguments are not checked here.

#include "dense/factor/faults.hpp"
#include "dense/level3/triangular.hpp"

namespace lockstep::detail::lu {

/// Waits for the queue.
template <class T>
[[nodiscard]] Faults factor(const SolverContext<T>& context, const Matrix<T>& a, int* pivots);

/// The same, on a GPU if the options let a host matrix go there.
template <class T>
[[nodiscard]] Faults factor_anywhere(const Context<T>& context, const Matrix<T>& a, int* pivots);

/// Waits for the queue.
template <class T>
[[nodiscard]] Faults find_faults(const SolverContext<T>& context, const Matrix<const T>& factors);

template <class T>
void solve_factored(const SolverContext<T>& context, Op op, const Matrix<const T>& factors,
                    const int* pivots, const Matrix<T>& b);

template <class T>
void swap_rows(const Context<T>& context, const Swaps<T>& swaps) {
  context.backend->leaves->swap(context.queue, swaps, context.scratch);
}

}  // namespace lockstep::detail::lu
