// A matrix times a vector. Each entry of the matrix is used once, so it skips shared memory.

#include <lockstep/dense/detail/cuda/write_back.cuh>

#include "kernels.hpp"

namespace lockstep::detail::cuda {
namespace {

constexpr Tiling vector_tiling{"vector", 32, 1, 256, 8, 1, 6};
constexpr int warps = vector_tiling.threads / 32;

/// With Major::x a lane has one row, and the warps share out the inner indices. With Major::k a
/// warp has a few rows, and the lanes share them out.
template <class T, Major Order>
__global__ void __launch_bounds__(vector_tiling.threads, sizeof(T) > 8 ? 4 : 6)
    vector_kernel(const __grid_constant__ GemmArguments<T> args, Unchanged /*epilogue*/) {
  constexpr bool along_x = Order == Major::x;
  constexpr int sharers = along_x ? warps : 32;
  constexpr int own_rows = along_x ? 1 : vector_tiling.rows / warps;
  __shared__ T shares[sharers][vector_tiling.rows + 1];

  const int sharer = along_x ? threadIdx.x / 32 : threadIdx.x % 32;
  const int first_row = along_x ? threadIdx.x % 32 : threadIdx.x / 32 * own_rows;
  const Index x0 = blockIdx.x / args.b.extent * vector_tiling.rows;
  const Index col = blockIdx.x % args.b.extent;
  const Index k0 = blockIdx.y * args.part_depth;
  const Index k_end = lesser(args.k, k0 + args.part_depth);

  // Rows past the end repeat the last one.
  const T* rows[own_rows];
  T sums[own_rows];
#pragma unroll
  for (int r = 0; r < own_rows; ++r) {
    rows[r] = args.a.data + lesser(x0 + first_row + r, args.a.extent - 1) * args.a.x_stride;
    sums[r] = T(0);
  }
  const T* const vector = args.b.data + col * args.b.x_stride;
  const Index k_stride = args.a.k_stride;
#pragma unroll(8 / own_rows)
  for (Index k = k0 + sharer; k < k_end; k += sharers) {
    const T factor = conjugate_if(args.conjugates_b, vector[k * args.b.k_stride]);
#pragma unroll
    for (int r = 0; r < own_rows; ++r) {
      sums[r] = multiply_add(rows[r][k * k_stride], factor, sums[r]);
    }
  }

#pragma unroll
  for (int r = 0; r < own_rows; ++r) shares[sharer][first_row + r] = sums[r];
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

}  // namespace lockstep::detail::cuda
