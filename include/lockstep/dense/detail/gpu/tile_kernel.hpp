#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include <lockstep/dense/detail/gpu/arguments.hpp>
#include <lockstep/dense/detail/gpu/tiling.hpp>

namespace lockstep::detail::gpu {

/// An instance of gemm_kernel, as host code sees it.
struct TileKernel {
  const void* function;
  std::size_t stage_bytes;
  std::size_t write_back_bytes;

  [[nodiscard]] std::size_t shared_bytes(Index stages) const {
    return std::max(stages * stage_bytes, write_back_bytes);
  }
};

/// A tiling's kernels, one for each pair of orders in memory.
struct TileKernels {
  Tiling tiling;
  std::array<TileKernel, 4> by_orders;

  [[nodiscard]] const TileKernel& operator()(Major a, Major b) const {
    return by_orders[(a == Major::k ? 2 : 0) + (b == Major::k ? 1 : 0)];
  }
};

}  // namespace lockstep::detail::gpu
