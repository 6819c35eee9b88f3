#pragma once

// A GPU cannot call from the library's kernel into a user's file, so the CUDA engine's first tiling
// is compiled there, with the epilogue inside it.

#include <type_traits>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/contract/tasks.hpp>

#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDA_ARCH_LIST__)
#define LOCKSTEP_FUSES_ON_CUDA
#include <algorithm>

#include <lockstep/dense/detail/cuda/fma_tile.cuh>
#include <lockstep/dense/detail/cuda/gemm_kernel.cuh>
#include <lockstep/dense/detail/cuda/tensor_tile.cuh>
#endif

namespace lockstep::detail {

/// Null if there are none for this space, type or compiler.
template <class Space, class T, class Work>
const gpu::TileKernels* fused_kernels() {
#if defined(LOCKSTEP_FUSES_ON_CUDA)
  if constexpr (std::is_same_v<Space, Kokkos::Cuda> && std::is_same_v<T, float>) {
    static const auto kernels = gpu::cuda::kernels_for<gpu::cuda::FmaTile, T, 0, Work>();
    return &kernels;
  } else if constexpr (std::is_same_v<Space, Kokkos::Cuda> &&
                       std::min({__CUDA_ARCH_LIST__}) >= 800) {
    static const auto kernels = gpu::cuda::kernels_for<gpu::cuda::TensorTile, T, 0, Work>();
    return &kernels;
  } else {
    return nullptr;
  }
#else
  return nullptr;
#endif
}

}  // namespace lockstep::detail

#undef LOCKSTEP_FUSES_ON_CUDA
