#pragma once

#include <vector>

#include <lockstep/dense/detail/gpu/tile_kernel.hpp>

namespace lockstep::detail::gpu::hip {

/// For gfx90a, gfx942 and gfx950.
template <class T>
std::vector<TileKernels> mfma_kernels();

}  // namespace lockstep::detail::gpu::hip
