// The matrix-core kernels: mfma_tile.hpp on a real block, with the real instruction.

#include <utility>

#include "gpu/device.cuh"
#include "kernels.hpp"
#include "mfma_tile.hpp"

namespace lockstep::detail::gpu::hip {
namespace {

struct Mfma {
  template <class Real>
  __device__ __forceinline__ void operator()([[maybe_unused]] Real (&d)[4], [[maybe_unused]] Real x,
                                             [[maybe_unused]] Real y) const {
#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
    using Sums = Real __attribute__((ext_vector_type(4)));
    Sums sums = {d[0], d[1], d[2], d[3]};
    if constexpr (sizeof(Real) == 8) {
      sums = __builtin_amdgcn_mfma_f64_16x16x4f64(x, y, sums, 0, 0, 0);
    } else {
      sums = __builtin_amdgcn_mfma_f32_16x16x4f32(x, y, sums, 0, 0, 0);
    }
#pragma unroll
    for (int v = 0; v < 4; ++v) d[v] = sums[v];
#else
    __builtin_trap();  // designs_for() offers these kernels to no other card
#endif
  }
};

/// A thread's view of its block.
template <class Tile>
struct Block {
  Tile tile;

  template <class Work>
  __device__ __forceinline__ void phase(const Work& work) {
    work(tile, Mfma());
    __syncthreads();
  }
};

template <class Tile>
__global__ void __launch_bounds__(Tile::tiling.threads,
                                  (resident_blocks(Tile::tiling.threads,
                                                   Tile::tiling.blocks_per_sm)))
    mfma_kernel(LOCKSTEP_KERNEL_ARGUMENT GemmArguments<typename Tile::Scalar> args) {
  __shared__ typename Tile::Slabs slabs;
  Block<Tile> block{Tile(static_cast<int>(threadIdx.x))};
  multiply_tile<Tile>(block, slabs, args, blockIdx.x, blockIdx.y);
}

template <class T, int Row, Major OrderA, Major OrderB>
TileKernel kernel_for() {
  return {reinterpret_cast<const void*>(mfma_kernel<MfmaTile<T, Row, OrderA, OrderB>>), 0, 0};
}

template <class T, int... Row>
std::vector<TileKernels> table_of(std::integer_sequence<int, Row...> /*rows*/) {
  using enum Major;
  return {{mfma_tilings<T>[Row], {
             kernel_for<T, Row, x, x>(), kernel_for<T, Row, x, k>(), kernel_for<T, Row, k, x>(),
                 kernel_for<T, Row, k, k>()
           }}...};
}

}  // namespace

template <class T>
std::vector<TileKernels> mfma_kernels() {
  return table_of<T>(std::make_integer_sequence<int, mfma_tilings<T>.size()>());
}

#define LOCKSTEP_INSTANTIATE(T) template std::vector<TileKernels> mfma_kernels<T>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::hip
