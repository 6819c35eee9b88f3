#include "fma_tile.cuh"
#include "gemm_kernel.cuh"
#include "kernels.hpp"

namespace lockstep::cuda {

// By the size of an entry. All of these fit the 64 KiB of shared memory of sm_70 and sm_75.
template <int Bytes>
struct FmaTable {
  static constexpr Tiling tiling{.rows = 128,
                                 .cols = 128,
                                 .depth = 16,
                                 .warps_down = 1,
                                 .warps_across = 4,
                                 .blocks_per_sm = 2};
};
template <>
struct FmaTable<8> {
  static constexpr Tiling tiling{
      .rows = 64, .cols = 64, .depth = 8, .warps_down = 2, .warps_across = 2, .blocks_per_sm = 3};
};
template <>
struct FmaTable<16> {
  static constexpr Tiling tiling{
      .rows = 32, .cols = 32, .depth = 8, .warps_down = 2, .warps_across = 2, .blocks_per_sm = 3};
};

template <class T, Major OrderA, Major OrderB>
using TunedFmaTile = FmaTile<T, FmaTable<sizeof(T)>, OrderA, OrderB>;

template <class T>
void multiply_with_fma(const detail::Queue& queue, const detail::Product<T>& product) {
  launch_gemm<TunedFmaTile>(queue, product);
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void multiply_with_fma(const detail::Queue&, const detail::Product<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::cuda
