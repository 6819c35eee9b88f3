#include <lockstep/dense/detail/cuda/fma_tile.cuh>

#include "kernels.hpp"
#include "table.cuh"

namespace lockstep::detail::gpu::cuda {

template <class T>
std::vector<TileKernels> fma_kernels() {
  return table_of<FmaTile, T, fma_tilings<T>.size()>();
}

#define LOCKSTEP_INSTANTIATE(T) template std::vector<TileKernels> fma_kernels<T>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda
