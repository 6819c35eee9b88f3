#pragma once

#include "transfer.cuh"

namespace lockstep::detail::gpu::cuda::batched {

/// A block's part of one group of matrices. Working it out again is cheaper than the registers that
/// would hold it.
struct Piece {
  Index matrix;
  Index row;
  Index col;
  Triple extents;  ///< `matrix` is 0 past the block's last group

  template <class T>
  __device__ __forceinline__ static Piece of(const Job<T>& job, int turn) {
    const Plan& plan = job.plan;
    const auto [count, m, n, k] = job.batch.extents;
    unsigned group = hidden(blockIdx.x);
    Index row = 0;
    Index col = 0;
    if (plan.blocks_down > 1 || plan.blocks_across > 1) {
      row = Index{group % plan.blocks_down} * plan.rows;
      group /= plan.blocks_down;
      col = Index{group % plan.blocks_across} * plan.cols;
      group /= plan.blocks_across;
    }
    const Index matrix = Index{group} * plan.tiling.matrices + turn * plan.next_group;
    return {matrix,
            row,
            col,
            {part(count - matrix, plan.tiling.matrices), part(m - row, plan.rows),
             part(n - col, plan.cols)}};
  }
  __device__ static int part(Index left, int most) {
    return left > 0 ? static_cast<int>(lesser(left, most)) : 0;
  }
};

/// Brings a block's slabs to shared memory: along k, and then on to its next group.
template <class T>
class SlabStream {
 public:
  __device__ SlabStream(const Job<T>& job, char* shared) : job_(job), shared_(shared) {
#pragma unroll 1
    for (int stage = 0; stage < stages - 1; ++stage) fetch_next();
  }

  /// A's next slab, which B's follows. The one before is no longer valid.
  __device__ __forceinline__ char* next() {
    await_copies<stages - 2>();
    __syncthreads();
    fetch_next();
    return slab();
  }

 private:
  __device__ char* slab() const {
    return shared_ + stage_ * (job_.plan.a.bytes + job_.plan.b.bytes);
  }

  __device__ __forceinline__ void fetch_next() {
    const auto& [batch, plan] = job_;
    const auto [matrix, row, col, own] = Piece::of(job_, turn_);
    if (own.matrix > 0) {
      const int steps = Piece::part(batch.extents.k - k_, plan.tiling.depth);
      fetch(plan.a, {own.matrix, own.row, steps}, slab(), batch.a.at(matrix, row, k_));
      fetch(plan.b, {own.matrix, steps, own.col}, slab() + plan.a.bytes,
            batch.b.at(matrix, k_, col));
    }
    commit_copies();
    stage_ = stage_ + 1 == stages ? 0 : stage_ + 1;
    k_ += plan.tiling.depth;
    if (k_ >= batch.extents.k) {
      k_ = 0;
      ++turn_;
    }
  }

  const Job<T>& job_;
  char* shared_;
  int stage_ = 0;  ///< that the next slab goes to
  int turn_ = 0;
  int k_ = 0;  ///< a longer product is passed to gemm
};

}  // namespace lockstep::detail::gpu::cuda::batched
