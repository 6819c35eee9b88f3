#pragma once

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/contract/batch.hpp>

namespace lockstep::detail::gpu::cuda::batched {

template <class T>
void multiply(const Queue& queue, const detail::batched::Batch<T>& batch);

}  // namespace lockstep::detail::gpu::cuda::batched
