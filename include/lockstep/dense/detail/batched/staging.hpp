#pragma once

// A GPU's kernels for large products need each matrix in one piece. An interleaved batch is copied
// to the workspace for them, where that costs less than it gains.

#include <lockstep/dense/detail/contract/context.hpp>

namespace lockstep::detail::batched {

/// A GPU takes a larger batch in slices.
inline constexpr Index most_workspace_bytes = Index{1} << 30;

template <class T>
bool is_worth_staging(const Batch<T>& batch);

template <class T>
void multiply_staged(const Context<T>& context, const BatchKernels<T>& kernels,
                     const Batch<T>& batch);

}  // namespace lockstep::detail::batched
