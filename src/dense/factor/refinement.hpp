#pragma once

#include <lockstep/dense/detail/factor/routines.hpp>

namespace lockstep::detail::lu {

/// Solves A X = B with factors in single precision, until the residuals are those of double
/// precision. Sets `fell_back`, and leaves X undefined, if they do not get there.
template <class T>
Refinement refine(const MixedContexts<T>& contexts, WorkspaceLease& memory,
                  const Matrix<const T>& a, const Matrix<const T>& b, const Matrix<T>& x);

}  // namespace lockstep::detail::lu
