#pragma once

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/contract/batch.hpp>

namespace lockstep::detail::gpu::cuda::batched {

/// Runs the kernels of large products, with a row of their grid for each matrix, if they suit.
template <class T>
bool try_by_tiles(const Queue& queue, const detail::batched::Batch<T>& batch);

}  // namespace lockstep::detail::gpu::cuda::batched
