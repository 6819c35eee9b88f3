#pragma once

#include "panel.cuh"
#include "tiling.hpp"

namespace lockstep::cuda {

/// One thread's part of a tile of C, summed by ordinary multiply-adds. It runs on every card.
/// Slabs are stored along x, so that a thread reads its rows and columns 16 bytes at a time.
template <class T, class Table, Major OrderA, Major OrderB>
class FmaTile {
  static constexpr int run = 16 / sizeof(T);
  static constexpr int lanes_down = 8;
  static constexpr int lanes_across = 4;
  static constexpr int warp_rows = Table::tiling.rows / Table::tiling.warps_down;
  static constexpr int warp_cols = Table::tiling.cols / Table::tiling.warps_across;

  struct alignas(16) Run {
    T entries[run];
  };

 public:
  using Scalar = T;
  static constexpr Tiling tiling = Table::tiling;
  using SlabA = Slab<T, Table::tiling.rows, Table::tiling.depth, Major::x, run>;
  using SlabB = Slab<T, Table::tiling.cols, Table::tiling.depth, Major::x, run>;
  static constexpr Major order_a = OrderA;
  static constexpr Major order_b = OrderB;
  static constexpr int rows = warp_rows / lanes_down;
  static constexpr int cols = warp_cols / lanes_across;

  /// The operands of one step of the inner dimension.
  static constexpr int step_depth = 1;
  struct Fragments {
    T a[rows];
    T b[cols];
  };

  __device__ __forceinline__ static void load(Fragments& to, const T* a, const T* b, int k,
                                              bool conjugate_a, bool conjugate_b) {
#pragma unroll
    for (int i = 0; i < rows; i += run) read(to.a + i, a + SlabA::offset(row(i), k), conjugate_a);
#pragma unroll
    for (int j = 0; j < cols; j += run) read(to.b + j, b + SlabB::offset(col(j), k), conjugate_b);
  }

  __device__ __forceinline__ void accumulate(const Fragments& f) {
#pragma unroll
    for (int j = 0; j < cols; ++j) {
#pragma unroll
      for (int step = 0; step < rows; ++step) {
        // Going back and forth lets every instruction reuse an operand of the one before.
        const int i = j % 2 == 0 ? step : rows - 1 - step;
        sums_[i][j] = detail::multiply_add(f.a[i], f.b[j], sums_[i][j]);
      }
    }
  }

  /// This thread's entry (i, j) lies at (row(i), col(j)) in the tile.
  __device__ static int row(int i) {
    const int first = threadIdx.x / 32 % Table::tiling.warps_down * warp_rows;
    return first + threadIdx.x % lanes_down * run + i / run * lanes_down * run + i % run;
  }
  __device__ static int col(int j) {
    const int first = threadIdx.x / 32 / Table::tiling.warps_down * warp_cols;
    return first + threadIdx.x % 32 / lanes_down * run + j / run * lanes_across * run + j % run;
  }

  __device__ __forceinline__ T operator()(int i, int j) const { return sums_[i][j]; }

 private:
  __device__ __forceinline__ static void read(T* to, const T* from, bool conjugate) {
    const Run values = *reinterpret_cast<const Run*>(from);
#pragma unroll
    for (int e = 0; e < run; ++e) to[e] = detail::conjugate_if(conjugate, values.entries[e]);
  }

  T sums_[rows][cols] = {};
};

}  // namespace lockstep::cuda
