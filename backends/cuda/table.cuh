#pragma once

#include <utility>
#include <vector>

#include <lockstep/dense/detail/cuda/gemm_kernel.cuh>

namespace lockstep::detail::gpu::cuda {

/// The kernels of the first `Rows` rows of a Tile's table.
template <template <class, int, Major, Major> class Tile, class T, int Rows>
std::vector<TileKernels> table_of() {
  return []<int... Row>(std::integer_sequence<int, Row...>) {
    return std::vector<TileKernels>{kernels_for<Tile, T, Row>()...};
  }(std::make_integer_sequence<int, Rows>());
}

}  // namespace lockstep::detail::gpu::cuda
