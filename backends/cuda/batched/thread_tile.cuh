#pragma once

#include "transfer.cuh"

namespace lockstep::detail::gpu::cuda::batched {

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
        Unit* entry = c + j * plan_.tiling.threads_across * steps.col;
#pragma unroll
        for (int i = 0; i < Rows; ++i, entry += plan_.tiling.threads_down * steps.row) {
          if (row(i) < extents.row && col(j) < extents.col) {
            visit(reinterpret_cast<T*>(entry), sums_[j][i]);
          }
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
  __device__ int row(int i) const { return first_.row + i * plan_.tiling.threads_down; }
  __device__ int col(int j) const { return first_.col + j * plan_.tiling.threads_across; }

  const Batch<T>& batch_;
  const Plan& plan_;
  Triple first_;
  T sums_[Cols][Rows] = {};
};

}  // namespace lockstep::detail::gpu::cuda::batched
