#pragma once

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/contract/small_systems.hpp>

namespace lockstep::detail::gpu::cuda::batched {

inline constexpr int most_order_in_warp = 32;

/// Several lanes share a matrix. The batch must not be empty.
template <class T>
void factor_in_warps(const Queue& queue, const detail::batched::BatchLu<T>& job);

}  // namespace lockstep::detail::gpu::cuda::batched
