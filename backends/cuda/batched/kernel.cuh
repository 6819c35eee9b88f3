#pragma once

// A block multiplies groups of matrices. Slabs of A and B pass through shared memory, and each
// thread keeps a tile of one C in registers.

#include "slab_stream.cuh"
#include "thread_tile.cuh"

namespace lockstep::detail::gpu::cuda::batched {

template <class T, int Rows, int Cols, int MostThreads>
__global__ void __launch_bounds__(MostThreads, 1) batch_kernel(const __grid_constant__ Job<T> job) {
  extern __shared__ int4 shared_memory[];
  char* const shared = reinterpret_cast<char*>(shared_memory);
  const auto& [batch, plan] = job;

  SlabStream<T> slabs(job, shared);
#pragma unroll 1
  for (int turn = 0; Piece::of(job, turn).extents.matrix > 0; ++turn) {
    ThreadTile<T, Rows, Cols> tile(job);
#pragma unroll 1
    for (auto left = static_cast<int>(batch.extents.k); left > 0; left -= plan.tiling.depth) {
      const char* const slab = slabs.next();
      tile.accumulate(slab, slab + plan.a.bytes, min(left, plan.tiling.depth));
    }

    const auto [matrix, row, col, own] = Piece::of(job, turn);
    T* const c = batch.c.at(matrix, row, col);
    if (!plan.tiling.stages_c) {
      tile.update(c, batch.c.steps, own);
      continue;
    }
    __syncthreads();
    if (batch.reads_c()) {
      fetch<T>(plan.c, own, shared, c);
      commit_copies();
      await_copies<0>();
      __syncthreads();
    }
    tile.update(shared, plan.c.steps, own);
    __syncthreads();
    return write_back(plan.c, own, shared, c);
  }
}

}  // namespace lockstep::detail::gpu::cuda::batched
