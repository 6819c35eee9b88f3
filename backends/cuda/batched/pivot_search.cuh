#pragma once

// The search for a pivot, as maxima of integers. Sizes order as their bits do, with NaN on top.

#include "cuda/batched/rows.cuh"

namespace lockstep::detail::gpu::cuda::batched {

/// The greatest wins, word by word. Zeros stand for a thread that does not compete.
struct Bid {
  unsigned high;
  unsigned low;
  unsigned last;

  /// Of equal sizes, the least `number` wins.
  template <class Real>
  __device__ static Bid of(Real size, unsigned number) {
    constexpr unsigned no_sign = ~0U >> 1;
    if constexpr (sizeof(Real) == 8) {
      return {(__double2hiint(size) & no_sign) + 1, static_cast<unsigned>(__double2loint(size)),
              ~number};
    } else {
      return {(__float_as_uint(size) & no_sign) + 1, 0, ~number};
    }
  }
  [[nodiscard]] __device__ unsigned number() const { return ~last; }
};

template <int Lanes>
__device__ __forceinline__ unsigned greatest_of(unsigned value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (Lanes == 32) {
    return __reduce_max_sync(whole_warp, value);
  } else if constexpr (Lanes == 16) {
    const bool is_upper = (threadIdx.x & 16) != 0;
    const unsigned of_lower = __reduce_max_sync(whole_warp, is_upper ? 0 : value);
    const unsigned of_upper = __reduce_max_sync(whole_warp, is_upper ? value : 0);
    return is_upper ? of_upper : of_lower;
  } else
#endif
  {
#pragma unroll
    for (int distance = Lanes / 2; distance > 0; distance /= 2) {
      value = ::max(value, __shfl_xor_sync(whole_warp, value, distance));
    }
    return value;
  }
}

/// For a block, `of_warps` takes a bid for each warp, and a barrier must follow before the next
/// call.
template <int Lanes>
__device__ __forceinline__ Bid best_of(Bid bid, Bid* of_warps = nullptr) {
  if constexpr (Lanes > 0) {
    const unsigned high = greatest_of<Lanes>(bid.high);
    const unsigned low = greatest_of<Lanes>(bid.high == high ? bid.low : 0);
    return {high, low, greatest_of<Lanes>(bid.high == high && bid.low == low ? bid.last : 0)};
  } else {
    const unsigned lane = threadIdx.x % 32;
    const Bid of_warp = best_of<32>(bid);
    if (lane == 0) of_warps[threadIdx.x / 32] = of_warp;
    __syncthreads();
    return best_of<32>(lane < blockDim.x / 32 ? of_warps[lane] : Bid{});
  }
}

}  // namespace lockstep::detail::gpu::cuda::batched
