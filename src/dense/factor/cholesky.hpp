#pragma once

// Cholesky's factorisation, written once above level 3. Arguments are not checked here. All is for
// the lower triangle: an upper one is the lower triangle of the transposed matrix.

#include "dense/factor/faults.hpp"
#include "dense/level3/triangular.hpp"

namespace lockstep::detail::cholesky {

/// A = L L^H. Waits for the queue.
template <class T>
[[nodiscard]] Faults factor(const SolverContext<T>& context, const Matrix<T>& a);

/// The same, on a GPU if the options let a host matrix go there.
template <class T>
[[nodiscard]] Faults factor_anywhere(const Context<T>& context, const Matrix<T>& a);

/// `a` is as the caller stores it.
template <class T>
void solve_factored(const Context<T>& context, bool is_lower, const Matrix<const T>& a,
                    const Matrix<T>& b);

}  // namespace lockstep::detail::cholesky
