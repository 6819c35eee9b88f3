// A matrix times a vector. Each entry of the matrix is used once, so it skips shared memory.

#include "device.cuh"
#include "kernels.hpp"

namespace lockstep::detail::gpu {
namespace {

constexpr int warps = 256 / warp_lanes;
constexpr int blocks = warp_lanes == 32 ? 4 : 1;  // the shares of 64 lanes fill half the memory
constexpr Tiling vector_tiling{"vector", 32, 1, 512, warps, 1, blocks, /*stages=*/1, warp_lanes};

/// Moves both pointers on. All loads start before the first product waits for one.
template <int Count, class T>
__device__ __forceinline__ void add_products(T& sum, const T*& a, Index a_step, const T*& b,
                                             Index b_step, bool conjugates_b) {
  T left[Count];
  T right[Count];
#pragma unroll
  for (int e = 0; e < Count; ++e, a += a_step, b += b_step) {
    left[e] = *a;
    right[e] = *b;
  }
#pragma unroll
  for (int e = Count - 1; e >= 0; --e) {
    sum = multiply_add(left[e], conjugate_if(conjugates_b, right[e]), sum);
  }
}

/// With Major::x a thread has one row, and shares its inner indices with a few others. With
/// Major::k a warp has a few rows, and the lanes share them out.
template <class T, Major Order>
__global__ void __launch_bounds__(vector_tiling.threads,
                                  resident_blocks(vector_tiling.threads,
                                                  vector_tiling.blocks_per_sm))
    vector_kernel(LOCKSTEP_KERNEL_ARGUMENT GemmArguments<T> args) {
  constexpr bool along_x = Order == Major::x;
  constexpr int sharers = along_x ? vector_tiling.threads / vector_tiling.rows : warp_lanes;
  constexpr int in_flight = 64 / sizeof(T);  // loads of a thread
  constexpr int own_rows = along_x ? 1 : vector_tiling.rows / warps;
  __shared__ T shares[sharers][vector_tiling.rows + 1];

  const int sharer = along_x ? threadIdx.x / vector_tiling.rows : threadIdx.x % warp_lanes;
  const int first_row =
      along_x ? threadIdx.x % vector_tiling.rows : threadIdx.x / warp_lanes * own_rows;
  const Index x0 = blockIdx.x / args.b.extent * vector_tiling.rows;
  const Index col = blockIdx.x % args.b.extent;
  if (!args.only.holds(x0, col)) return;
  const Index k0 = blockIdx.y * args.part_depth;
  const Index k_end = lesser(args.k, k0 + args.part_depth);

  // One row at a time, as memory prefers few, long runs. Rows past the end repeat the last one.
  const Index a_step = sharers * args.a.k_stride;
  const Index b_step = sharers * args.b.k_stride;
#pragma unroll 1
  for (int r = first_row; r < first_row + own_rows; ++r) {
    const Index row = lesser(x0 + r, args.a.extent - 1);
    const T* a = args.a.data + row * args.a.x_stride + (k0 + sharer) * args.a.k_stride;
    const T* b = args.b.data + col * args.b.x_stride + (k0 + sharer) * args.b.k_stride;
    Index left = k_end - k0 - sharer;
    T sum(0);
#pragma unroll 1
    for (; left > (in_flight - 1) * sharers; left -= in_flight * sharers) {
      add_products<in_flight>(sum, a, a_step, b, b_step, args.conjugates_b);
    }
#pragma unroll 1
    for (; left > 0; left -= sharers) add_products<1>(sum, a, a_step, b, b_step, args.conjugates_b);
    shares[sharer][r] = sum;
  }
  __syncthreads();
  await_previous_kernel();
  const Index row = x0 + threadIdx.x;
  if (threadIdx.x >= vector_tiling.rows || row >= args.a.extent) return;
  T sum(0);
  for (int s = 0; s < sharers; ++s) sum = sum + shares[s][threadIdx.x];
  const Index offset = blockIdx.y * args.part_stride + args.c.strides.offset(row, col);
  for (int t = 0; t < args.c.count; ++t) {
    args.c.blocks[t].write(offset, conjugate_if(args.conjugates_sums, sum));
  }
}

}  // namespace

template <class T>
TileKernels vector_kernels() {
  const TileKernel by_x{reinterpret_cast<const void*>(vector_kernel<T, Major::x>), 0, 0};
  const TileKernel by_k{reinterpret_cast<const void*>(vector_kernel<T, Major::k>), 0, 0};
  return {vector_tiling, {by_x, by_x, by_k, by_k}};
}

#define LOCKSTEP_INSTANTIATE(T) template TileKernels vector_kernels<T>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu
