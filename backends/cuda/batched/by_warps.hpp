#pragma once

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/contract/batch.hpp>

namespace lockstep::detail::gpu::cuda::batched {

/// Multiplies on the tensor cores if the card has them and they suit the batch, and tells whether.
bool try_by_warps(const Queue& queue, const detail::batched::Batch<double>& batch);

}  // namespace lockstep::detail::gpu::cuda::batched
