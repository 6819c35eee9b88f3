#pragma once

// A block multiplies a group of matrices. Slabs of A and B pass through shared memory, and each
// thread keeps a tile of one C in registers.

#include "transfer.cuh"

namespace lockstep::detail::cuda::batched {

using detail::batched::Batch;

template <class T>
struct Job {
  Batch<T> batch;
  Plan plan;
};

/// A thread's entries of C. They lie a whole row or column of threads apart, so that neighbouring
/// threads read neighbouring entries.
template <class T, int Rows, int Cols>
class ThreadTile {
 public:
  __device__ explicit ThreadTile(const Job<T>& job) : batch_(job.batch), plan_(job.plan) {}

  /// Adds the product of two slabs. Entries beyond the edge repeat the last, and are never stored.
  __device__ __forceinline__ void accumulate(const char* a, const char* b, int depth) {
    locate();
    const Triple a_steps = plan_.a.steps;
    const Triple b_steps = plan_.b.steps;
    const char* a_rows[Rows];
    const char* b_cols[Cols];
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      a_rows[i] = a + first_.matrix * a_steps.matrix + min(row(i), plan_.rows - 1) * a_steps.row;
    }
#pragma unroll
    for (int j = 0; j < Cols; ++j) {
      b_cols[j] = b + first_.matrix * b_steps.matrix + min(col(j), plan_.cols - 1) * b_steps.col;
    }
#pragma unroll 1
    for (int k = 0; k < depth; ++k) {
      T left[Rows];
#pragma unroll
      for (int i = 0; i < Rows; ++i) {
        left[i] = read(a_rows[i] + k * a_steps.col, batch_.a.conjugated);
      }
#pragma unroll
      for (int j = 0; j < Cols; ++j) {
        const T right = read(b_cols[j] + k * b_steps.row, batch_.b.conjugated);
#pragma unroll
        for (int i = 0; i < Rows; ++i) sums_[j][i] = multiply_add(left[i], right, sums_[j][i]);
      }
    }
  }

  /// Updates the block's part of C, in either memory. All loads come before the first store, or
  /// each would wait for the one before.
  template <class Unit, class Strides>
  __device__ __forceinline__ void update(Unit* c, Strides steps, Triple extents) {
    locate();
    if (first_.matrix >= extents.matrix) return;
    c += first_.matrix * steps.matrix + first_.row * steps.row + first_.col * steps.col;
    const auto for_each_entry = [&](auto visit) {
#pragma unroll
      for (int j = 0; j < Cols; ++j) {
        Unit* entry = c + j * plan_.cut.threads_across * steps.col;
#pragma unroll
        for (int i = 0; i < Rows; ++i, entry += plan_.cut.threads_down * steps.row) {
          if (row(i) < extents.row && col(j) < extents.col)
            visit(reinterpret_cast<T*>(entry), sums_[j][i]);
        }
      }
    };
#pragma unroll
    for (int j = 0; j < Cols; ++j) {
#pragma unroll
      for (int i = 0; i < Rows; ++i) sums_[j][i] = scaled(batch_.alpha, sums_[j][i]);
    }
    if (batch_.reads_c()) {
      for_each_entry([&](const T* entry, T& sum) { sum = sum + scaled(batch_.beta, *entry); });
    }
    for_each_entry([](T* entry, T sum) { *entry = sum; });
  }

 private:
  __device__ __forceinline__ void locate() {
    int slowest = hidden(threadIdx.x);
    const int fastest = take_digit(slowest, plan_.fastest);
    const int middle = take_digit(slowest, plan_.middle);
    first_ =
        plan_.interleaved ? Triple{fastest, middle, slowest} : Triple{slowest, fastest, middle};
  }
  __device__ static T read(const char* entry, bool conjugated) {
    return conjugate_if(conjugated, *reinterpret_cast<const T*>(entry));
  }
  __device__ int row(int i) const { return first_.row + i * plan_.cut.threads_down; }
  __device__ int col(int j) const { return first_.col + j * plan_.cut.threads_across; }

  const Batch<T>& batch_;
  const Plan& plan_;
  Triple first_;
  T sums_[Cols][Rows] = {};
};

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
    const Index matrix = Index{group} * plan.cut.matrices + turn * plan.next_group;
    return {matrix,
            row,
            col,
            {part(count - matrix, plan.cut.matrices), part(m - row, plan.rows),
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
  __device__ const __forceinline__ char* next() {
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
      const int steps = Piece::part(batch.extents.k - k_, plan.cut.depth);
      fetch(plan.a, {own.matrix, own.row, steps}, slab(), batch.a.at(matrix, row, k_));
      fetch(plan.b, {own.matrix, steps, own.col}, slab() + plan.a.bytes,
            batch.b.at(matrix, k_, col));
    }
    commit_copies();
    stage_ = stage_ + 1 == stages ? 0 : stage_ + 1;
    k_ += plan.cut.depth;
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
    for (auto left = static_cast<int>(batch.extents.k); left > 0; left -= plan.cut.depth) {
      const char* const slab = slabs.next();
      tile.accumulate(slab, slab + plan.a.bytes, min(left, plan.cut.depth));
    }

    const auto [matrix, row, col, own] = Piece::of(job, turn);
    T* const c = batch.c.at(matrix, row, col);
    if (!plan.cut.stages_c) {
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

}  // namespace lockstep::detail::cuda::batched
