#pragma once

#include <span>
#include <type_traits>

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/batched/batch.hpp>

namespace lockstep::detail::batched {

/// A back end's kernel. It takes any strides and any positive extents, and also k = 0. It is
/// fastest on an oriented batch. A CPU kernel runs on the calling thread alone.
template <class T>
struct TunedKernel {
  const char* name;
  void (*multiply)(const Queue& queue, const Batch<T>& batch);
};

template <class T>
inline constexpr bool has_tuned_kernels =
    std::is_same_v<RealOf<T>, float> || std::is_same_v<RealOf<T>, double>;

/// Those that can run on the queue, fastest first. A CPU always has one.
template <class T>
std::span<const TunedKernel<T>> tuned_kernels(const Queue& queue);

}  // namespace lockstep::detail::batched
