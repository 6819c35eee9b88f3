#include "gemm_kernel.cuh"
#include "kernels.hpp"
#include "tensor_tile.cuh"

namespace lockstep::cuda {

// Two blocks share a multiprocessor, so one computes while the other waits or writes back. Three
// stages also fit the 99 KiB of shared memory of sm_86, sm_89 and sm_120.
template <class T>
struct TensorTable {
  static constexpr Tiling tiling{
      .rows = 128, .cols = 64, .depth = 16, .warps_down = 2, .warps_across = 2, .blocks_per_sm = 2};
};
template <>
struct TensorTable<detail::Complex<double>> {
  static constexpr Tiling tiling{
      .rows = 32, .cols = 64, .depth = 16, .warps_down = 1, .warps_across = 4, .blocks_per_sm = 2};
};

template <class T, Major OrderA, Major OrderB>
using TunedTensorTile = TensorTile<T, TensorTable<T>, OrderA, OrderB>;

template <class T>
void multiply_on_tensor_cores(const detail::Queue& queue, const detail::Product<T>& product) {
  launch_gemm<TunedTensorTile>(queue, product);
}

template void multiply_on_tensor_cores(const detail::Queue&, const detail::Product<double>&);
template void multiply_on_tensor_cores(const detail::Queue&,
                                       const detail::Product<detail::Complex<double>>&);

}  // namespace lockstep::cuda
