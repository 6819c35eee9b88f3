#pragma once

#include <lockstep/dense/detail/cuda/fma_tilings.hpp>
#include <lockstep/dense/detail/cuda/slab.cuh>

namespace lockstep::detail::gpu::cuda {

/// One thread's part of a tile of C, summed by ordinary multiply-adds. It runs on every card.
/// Slabs are stored along x, so that a thread reads its rows and columns 16 bytes at a time.
template <class T, int Row, Major OrderA, Major OrderB>
class FmaTile {
 public:
  static constexpr Tiling tiling = fma_tilings<T>[Row];

 private:
  static constexpr int run = 16 / sizeof(T);
  static constexpr int lanes_down = 8;
  static constexpr int lanes_across = 4;
  static constexpr int warp_rows = tiling.rows / tiling.warps_down;
  static constexpr int warp_cols = tiling.cols / tiling.warps_across;

  struct alignas(16) Run {
    T entries[run];
  };

 public:
  using Scalar = T;
  static constexpr bool is_compiled = true;
  static constexpr bool writes_directly = false;
  using SlabA = Slab<T, tiling.rows, tiling.depth, Major::x, run>;
  using SlabB = Slab<T, tiling.cols, tiling.depth, Major::x, run>;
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
                                              bool conjugate_b) {
#pragma unroll
    for (int i = 0; i < rows; i += run) read(to.a + i, a + SlabA::offset(row(i), k));
#pragma unroll
    for (int j = 0; j < cols; j += run) read(to.b + j, b + SlabB::offset(col(j), k));
#pragma unroll
    for (T& entry : to.b) entry = conjugate_if(conjugate_b, entry);
  }

  __device__ __forceinline__ void accumulate(const Fragments& f) {
    // Going back and forth lets every instruction reuse an operand of the one before.
#pragma unroll
    for (int j = 0; j < cols; ++j) {
#pragma unroll
      for (int step = 0; step < rows; ++step) {
        const int i = j % 2 == 0 ? step : rows - 1 - step;
        if constexpr (is_complex<T>) {
          sums_[i][j].re += f.a[i].re * f.b[j].re;
          sums_[i][j].im += f.a[i].im * f.b[j].re;
        } else {
          sums_[i][j] += f.a[i] * f.b[j];
        }
      }
      if constexpr (is_complex<T>) {
#pragma unroll
        for (int i = rows - 1; i >= 0; --i) {
          sums_[i][j].re -= f.a[i].im * f.b[j].im;
          sums_[i][j].im += f.a[i].re * f.b[j].im;
        }
      }
    }
  }

  /// This thread's entry (i, j) lies at (row(i), col(j)) in the tile.
  __device__ static int row(int i) {
    const int first = threadIdx.x / 32 % tiling.warps_down * warp_rows;
    return first + threadIdx.x % lanes_down * run + i / run * lanes_down * run + i % run;
  }
  __device__ static int col(int j) {
    const int first = threadIdx.x / 32 / tiling.warps_down * warp_cols;
    return first + threadIdx.x % 32 / lanes_down * run + j / run * lanes_across * run + j % run;
  }

  /// One real at a time. Wide stores would tie the sums to aligned registers, whose banks would
  /// then conflict with the operands' in the main loop.
  __device__ __forceinline__ void store(T* shared, int i, int j) const {
    volatile auto* parts = reinterpret_cast<RealOf<T>*>(shared);
    if constexpr (is_complex<T>) {
      parts[0] = sums_[i][j].re;
      parts[1] = sums_[i][j].im;
    } else {
      parts[0] = sums_[i][j];
    }
  }

 private:
  __device__ __forceinline__ static void read(T* to, const T* from) {
    const Run values = *reinterpret_cast<const Run*>(from);
#pragma unroll
    for (int e = 0; e < run; ++e) to[e] = values.entries[e];
  }

  T sums_[rows][cols] = {};
};

}  // namespace lockstep::detail::gpu::cuda
