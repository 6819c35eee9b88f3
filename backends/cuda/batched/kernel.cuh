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
  __device__ explicit ThreadTile(const Job<T>& job) : batch_(job.batch), plan_(job.plan) {
    int slowest = threadIdx.x;
    const int fastest = take_digit(slowest, plan_.fastest);
    const int middle = take_digit(slowest, plan_.middle);
    first_ =
        plan_.interleaved ? Triple{fastest, middle, slowest} : Triple{slowest, fastest, middle};
  }

  /// Adds the product of two slabs. Entries beyond the edge repeat the last, and are never stored.
  __device__ __forceinline__ void accumulate(const char* a, const char* b, int depth) {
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

template <class T, int Rows, int Cols, int MostThreads>
__global__ void __launch_bounds__(MostThreads, 1) batch_kernel(const __grid_constant__ Job<T> job) {
  extern __shared__ int4 shared_memory[];
  char* const shared = reinterpret_cast<char*>(shared_memory);
  const Batch<T>& batch = job.batch;
  const Plan& plan = job.plan;
  const auto part = [](Index left, int most) { return static_cast<int>(lesser(left, most)); };

  const unsigned column = blockIdx.x / plan.blocks_down;
  const Index i = Index{blockIdx.x % plan.blocks_down} * plan.rows;
  const Index j = Index{column % plan.blocks_across} * plan.cols;
  const Index matrix = Index{column / plan.blocks_across} * plan.cut.matrices;
  const Triple own{part(batch.extents.count - matrix, plan.cut.matrices),
                   part(batch.extents.m - i, plan.rows), part(batch.extents.n - j, plan.cols)};

  ThreadTile<T, Rows, Cols> tile(job);
  const int depth = plan.cut.depth;
  const int stage_bytes = plan.a.bytes + plan.b.bytes;
  const T* a = batch.a.at(matrix, i, 0);
  const T* b = batch.b.at(matrix, 0, j);
  int stage = 0;  // that the next slab goes to
  for (Index k = -(stages - 1) * depth; k < batch.extents.k; k += depth) {
    if (k >= 0) {
      await_copies<stages - 2>();
      __syncthreads();
    }
    if (const Index ahead = k + (stages - 1) * depth; ahead < batch.extents.k) {
      const int steps = part(batch.extents.k - ahead, depth);
      char* const slab = shared + stage * stage_bytes;
      fetch(plan.a, {own.matrix, own.row, steps}, slab, a);
      fetch(plan.b, {own.matrix, steps, own.col}, slab + plan.a.bytes, b);
      a += depth * batch.a.steps.col;
      b += depth * batch.b.steps.row;
    }
    commit_copies();
    stage = stage + 1 == stages ? 0 : stage + 1;
    if (k >= 0) {
      const char* const slab = shared + stage * stage_bytes;
      tile.accumulate(slab, slab + plan.a.bytes, part(batch.extents.k - k, depth));
    }
  }

  T* const c = batch.c.at(matrix, i, j);
  if (!plan.cut.stages_c) return tile.update(c, batch.c.steps, own);

  __syncthreads();
  if (batch.reads_c()) {
    fetch<T>(plan.c, own, shared, c);
    commit_copies();
    await_copies<0>();
    __syncthreads();
  }
  tile.update(shared, plan.c.steps, own);
  __syncthreads();
  write_back(plan.c, own, shared, c);
}

}  // namespace lockstep::detail::cuda::batched
