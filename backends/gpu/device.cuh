#pragma once

// What the kernels that CUDA and HIP share need to know of each.

#if defined(__HIPCC__)
#include <hip/hip_runtime.h>

#define LOCKSTEP_KERNEL_ARGUMENT const

namespace lockstep::detail::gpu {

inline constexpr int warp_lanes = 64;  // on every card that backends/hip accepts

/// HIP's launch bounds count wavefronts on each of a compute unit's four SIMD units.
constexpr int resident_blocks(int threads, int wanted) {
  return (threads / warp_lanes * wanted + 3) / 4;
}

__device__ inline void await_previous_kernel() {}  // launches never overlap

/// The value of the lane whose number differs in the bits of `mask`.
template <class T>
__device__ T from_partner(T value, int mask) {
  return __shfl_xor(value, mask);
}

__device__ inline void atomic_max(long long* most, long long value) {
  __hip_atomic_fetch_max(most, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

}  // namespace lockstep::detail::gpu
#else
#include <lockstep/dense/detail/cuda/ptx.cuh>

#define LOCKSTEP_KERNEL_ARGUMENT const __grid_constant__

namespace lockstep::detail::gpu {

inline constexpr int warp_lanes = 32;

using cuda::await_previous_kernel;
using cuda::resident_blocks;

template <class T>
__device__ T from_partner(T value, int mask) {
  return __shfl_xor_sync(~0U, value, mask);
}

__device__ inline void atomic_max(long long* most, long long value) { atomicMax(most, value); }

}  // namespace lockstep::detail::gpu
#endif
