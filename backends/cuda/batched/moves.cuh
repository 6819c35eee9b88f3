#pragma once

// The kernels of the blocked solvers that only move entries.

#include "cuda/batched/rows.cuh"

namespace lockstep::detail::gpu::cuda::batched {

using detail::batched::RowSwaps;

/// A thread for each column.
template <class T>
__global__ void swap_kernel(LOCKSTEP_KERNEL_ARGUMENT RowSwaps<T> swaps) {
  const Index task = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index matrix = task / swaps.a.cols;
  if (matrix >= swaps.a.count) return;
  const Matrix<T> column = swaps.a[matrix].columns(task % swaps.a.cols, 1);
  const Matrix<const int> pivots = swaps.pivots[matrix];
#pragma unroll 4
  for (int turn = swaps.begin; turn < swaps.end; ++turn) {
    const int i = swaps.backwards ? swaps.begin + swaps.end - 1 - turn : turn;
    const int row = __ldg(&pivots(i, 0));
    if (row > i + 1 && row <= column.rows) lu::exchange(column(i, 0), column(row - 1, 0));
  }
}

inline constexpr int columns_of_block = 64;

/// For columns that are contiguous. A block works out where each row comes from, and then a warp
/// moves all of a column's entries at once.
template <class T, int MostRows>
__global__ void __launch_bounds__(128) permute_kernel(LOCKSTEP_KERNEL_ARGUMENT RowSwaps<T> swaps) {
  constexpr int runs = MostRows / 32;
  constexpr int together = runs <= 4 ? 4 : 1;  // columns
  __shared__ int sources[MostRows];
  __shared__ int pivots[MostRows];
  const Matrix<T> a = swaps.a[blockIdx.x];
  const auto rows = static_cast<int>(a.rows) - swaps.begin;
  const int turns = swaps.end - swaps.begin;
  for (int i = threadIdx.x; i < MostRows; i += blockDim.x) {
    sources[i] = i;
    if (i < turns) pivots[i] = swaps.pivots[blockIdx.x](swaps.begin + i, 0);
  }
  __syncthreads();
  for (int turn = 0; threadIdx.x == 0 && turn < turns; ++turn) {
    const int i = swaps.backwards ? turns - 1 - turn : turn;
    if (pivots[i] > swaps.begin + i && pivots[i] <= a.rows)
      lu::exchange(sources[i], sources[pivots[i] - 1 - swaps.begin]);
  }
  __syncthreads();

  const int first = blockIdx.y * columns_of_block;
  const int end = ::min(first + columns_of_block, static_cast<int>(a.cols));
  for (int left = first + threadIdx.x / 32 * together; left < end; left += 4 * together) {
    T moving[runs][together];
    const auto for_each_move = [&](const auto& visit) {
#pragma unroll
      for (int run = 0; run < runs; ++run) {
        if (32 * run >= rows) break;
        const int i = 32 * run + threadIdx.x % 32;
#pragma unroll
        for (int j = 0; j < together; ++j) {
          if (sources[i] != i && left + j < end)
            visit(moving[run][j], &a(swaps.begin, left + j), i);
        }
      }
    };
    for_each_move([&](T& held, const T* column, int i) { held = column[sources[i]]; });
    __syncwarp();
    for_each_move([&](T& held, T* column, int i) { column[i] = held; });
  }
}

template <class T>
void swap(const Queue& queue, const RowSwaps<T>& swaps) {
  const Stored<T>& a = swaps.a;
  const Index rows = a.rows - swaps.begin;
  const Index layers = ceil_div(a.cols, columns_of_block);
  if (a.steps.row == 1 && rows <= most_panel_rows && layers <= most_panel_rows) {
    launch(queue, rows <= 128 ? permute_kernel<T, 128> : permute_kernel<T, most_panel_rows>,
           {.blocks = a.count, .threads = 128, .layers = static_cast<int>(layers)}, swaps);
  } else {
    launch(queue, swap_kernel<T>, {ceil_div(a.count * a.cols, 128), 128}, swaps);
  }
}

template <class T>
struct Copy {
  Stored<T> to;
  Stored<const T> from;
  bool is_lower;
};

/// A block transposes 32 entries of a row, in 32 matrices.
template <class T>
__global__ void __launch_bounds__(256) copy_kernel(LOCKSTEP_KERNEL_ARGUMENT Copy<T> job) {
  __shared__ T tile[32][33];
  const auto groups = static_cast<unsigned>(ceil_div(job.to.count, 32));
  const Index first_matrix = Index{blockIdx.x % groups} * 32;
  const int i = blockIdx.x / groups;
  const int first_col = blockIdx.y * 32;
  const Index cols = job.is_lower ? i + 1 : job.to.cols;
  const auto for_each_entry = [&](const auto& stored, const auto& visit) {
#pragma unroll
    for (int pass = 0; pass < 4; ++pass) {
      const int line = 8 * pass + threadIdx.x / 32;
      const int m = stored.is_interleaved() ? threadIdx.x % 32 : line;
      const int j = stored.is_interleaved() ? line : threadIdx.x % 32;
      if (first_matrix + m >= stored.count || first_col + j >= cols) continue;
      visit(tile[m][j], stored[first_matrix + m](i, first_col + j));
    }
  };
  for_each_entry(job.from, [](T& staged, const T& entry) { start_copy(&staged, entry); });
  finish_copies();
  for_each_entry(job.to, [](const T& staged, T& entry) { entry = staged; });
}

template <class T>
void copy(const Queue& queue, const Stored<T>& to, const Stored<const T>& from, bool is_lower) {
  launch(queue, copy_kernel<T>,
         {.blocks = ceil_div(to.count, 32) * to.rows,
          .threads = 256,
          .layers = static_cast<int>(ceil_div(to.cols, 32))},
         Copy<T>{to, from, is_lower});
}

}  // namespace lockstep::detail::gpu::cuda::batched
