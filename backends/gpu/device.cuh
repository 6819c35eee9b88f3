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

}  // namespace lockstep::detail::gpu
#else
#include <lockstep/dense/detail/cuda/ptx.cuh>

#define LOCKSTEP_KERNEL_ARGUMENT const __grid_constant__

namespace lockstep::detail::gpu {

inline constexpr int warp_lanes = 32;

using cuda::await_previous_kernel;
using cuda::resident_blocks;

}  // namespace lockstep::detail::gpu
#endif
