#pragma once

// The tile kernels, and which of them a card can run.

#include <vector>

#include <lockstep/dense/detail/gpu/tile_kernel.hpp>

namespace lockstep::detail::gpu::cuda {

/// For double and Complex<double>, from sm_80 on.
template <class T>
std::vector<TileKernels> tensor_kernels();

template <class T>
std::vector<TileKernels> fma_kernels();

/// Whether the device has FP64 tensor cores, and the build has code for them.
bool has_tensor_cores(int device);

}  // namespace lockstep::detail::gpu::cuda
