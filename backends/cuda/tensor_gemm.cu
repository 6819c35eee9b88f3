#include <lockstep/dense/detail/cuda/tensor_tile.cuh>

#include "kernels.hpp"
#include "table.cuh"

namespace lockstep::detail::gpu::cuda {

template <class T>
std::vector<TileKernels> tensor_kernels() {
  return table_of<TensorTile, T, tensor_tilings<T>.size()>();
}

template std::vector<TileKernels> tensor_kernels<double>();
template std::vector<TileKernels> tensor_kernels<Complex<double>>();

}  // namespace lockstep::detail::gpu::cuda
