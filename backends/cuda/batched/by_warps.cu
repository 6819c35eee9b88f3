// A warp multiplies one pair of matrices on the FP64 tensor cores. They use each entry from the
// register that it was loaded to, so the operands skip shared memory, and no warp waits for
// another.

#include "by_warps.hpp"

#include <algorithm>

#include <lockstep/dense/detail/cuda/ptx.cuh>

#include "cuda/kernels.hpp"
#include "gpu/launch.hpp"

namespace lockstep::detail::gpu::cuda::batched {
namespace {

using Batch = detail::batched::Batch<double>;

constexpr int warps_per_block = 4;
constexpr Index largest_step = Index{1} << 24;  // offsets in a matrix then fit an int

/// One matrix, as a lane sees it: (0, 0) is the lane's own first entry.
template <class T>
struct LaneView {
  __device__ LaneView(detail::batched::Stack<T> stack, Index matrix, int i, int j, Index rows,
                      Index cols)
      : row_step(stack.steps.row),
        col_step(stack.steps.col),
        rows_left(rows - i),
        cols_left(cols - j),
        data(stack.data + matrix * stack.steps.matrix + (i * row_step + j * col_step)) {}

  __device__ bool has(int i, int j) const { return i < rows_left && j < cols_left; }
  __device__ T& at(int i, int j) const { return data[i * row_step + j * col_step]; }
  __device__ double or_zero(int i, int j) const { return has(i, j) ? at(i, j) : 0; }

  int row_step;
  int col_step;
  int rows_left;
  int cols_left;
  T* data;
};

/// For extents of at most Size. A warp starts all of its loads before its first product.
template <int Size, int BlocksPerSm>
__global__ void __launch_bounds__(32 * warps_per_block, BlocksPerSm)
    warp_kernel(const __grid_constant__ Batch batch) {
  constexpr int down = (Size + 15) / 16;
  constexpr int across = Size / 8;
  constexpr int steps = Size / 8;
  const auto [count, m, n, k] = batch.extents;
  const Index matrix = Index{blockIdx.x} * warps_per_block + threadIdx.x / 32;
  if (matrix >= count) return;
  const int g = threadIdx.x % 32 / 4;  // as in mma_16x8x8
  const int t = threadIdx.x % 4;
  const LaneView a(batch.a, matrix, g, t, m, k);
  const LaneView b(batch.b, matrix, t, g, k, n);
  const LaneView c(batch.c, matrix, g, 2 * t, m, n);

  double left[steps][down][4];
  double right[across][steps][2];
#pragma unroll
  for (int s = 0; s < steps; ++s) {
#pragma unroll
    for (int v = 0; v < 4 * down; ++v) {
      const int row = v / 4 * 16 + v % 2 * 8;
      left[s][v / 4][v % 4] = row < Size ? a.or_zero(row, 8 * s + v % 4 / 2 * 4) : 0;
    }
  }
#pragma unroll
  for (int j = 0; j < across; ++j) {
#pragma unroll
    for (int v = 0; v < 2 * steps; ++v) right[j][v / 2][v % 2] = b.or_zero(4 * v, 8 * j);
  }

#pragma unroll
  for (int j = 0; j < across; ++j) {
#pragma unroll
    for (int i = 0; i < down; ++i) {
      double old[4] = {};
      double sums[4] = {};
#pragma unroll
      for (int v = 0; v < 4; ++v) {
        if (batch.reads_c()) old[v] = c.or_zero(16 * i + v / 2 * 8, 8 * j + v % 2);
      }
#pragma unroll
      for (int s = 0; s < steps; ++s) mma_16x8x8(sums, left[s][i], right[j][s]);
#pragma unroll
      for (int v = 0; v < 4; ++v) {
        const int row = 16 * i + v / 2 * 8;
        const int col = 8 * j + v % 2;
        if (row < Size && c.has(row, col)) {
          c.at(row, col) = batch.alpha * sums[v] + batch.beta * old[v];
        }
      }
    }
  }
}

/// Whether a matrix's entries share their cache lines with each other, and not with other matrices.
bool is_compact(detail::batched::Steps steps) {
  const auto [near, far] = std::minmax(steps.row, steps.col);
  return near == 1 && far < largest_step;
}

}  // namespace

bool try_by_warps(const Queue& queue, const Batch& batch) {
  const auto [count, m, n, k] = batch.extents;
  const auto [shortest, longest] = std::minmax({m, n, k});
  // Smaller ones are mostly padding, and a shared operand leaves less time to hide that.
  const Index least_extent = batch.a.steps.matrix == 0 || batch.b.steps.matrix == 0 ? 12 : 9;
  const bool compact =
      is_compact(batch.a.steps) && is_compact(batch.b.steps) && is_compact(batch.c.steps);
  if (!compact || longest > 32 || shortest < least_extent || !has_tensor_cores(queue.device)) {
    return false;
  }
  const auto kernel = longest <= 16   ? warp_kernel<16, 8>
                      : longest <= 24 ? warp_kernel<24, 4>
                                      : warp_kernel<32, 3>;
  launch(queue, kernel, {ceil_div(count, warps_per_block), 32 * warps_per_block}, batch);
  return true;
}

}  // namespace lockstep::detail::gpu::cuda::batched
