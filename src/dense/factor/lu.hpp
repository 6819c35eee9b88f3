#pragma once

// LU with partial pivoting, written once above level 3. Arguments are not checked here.

#include "dense/level3/triangular.hpp"

namespace lockstep::detail::lu {

/// The first pivots that are of no use, counted from 1, or 0 where there is none.
struct Faults {
  Index zero = 0;
  Index not_finite = 0;

  [[nodiscard]] Index first() const {
    return zero > 0 && not_finite > 0 ? lesser(zero, not_finite) : zero + not_finite;
  }
};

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
