#pragma once

#include "panel.cuh"
#include "tiling.hpp"

namespace lockstep::cuda {

/// One thread's part of a tile of C in FP64, real or complex, summed by the tensor cores.
/// Slabs keep the order that they have in global memory, so all whole copies are 16 bytes wide.
template <class T, class Table, Major OrderA, Major OrderB>
class TensorTile {
  static constexpr int parts = detail::parts_of<T>;
  static constexpr int warp_rows = Table::tiling.rows / Table::tiling.warps_down;
  static constexpr int warp_cols = Table::tiling.cols / Table::tiling.warps_across;
  static constexpr int blocks_down = warp_rows / 16;
  static constexpr int blocks_across = warp_cols / 8;

  // Lanes that are served together read 4 values of k, at 4 (real) or 2 (complex) values of x.
  template <int Extent, Major Order>
  using SlabFor = Slab<T, Extent, Table::tiling.depth, Order, Order == Major::x ? 4 / parts : 4>;

 public:
  using Scalar = T;
  static constexpr Tiling tiling = Table::tiling;
  using SlabA = SlabFor<Table::tiling.rows, OrderA>;
  using SlabB = SlabFor<Table::tiling.cols, OrderB>;
  static constexpr Major order_a = OrderA;
  static constexpr Major order_b = OrderB;
  static constexpr int rows = 2 * blocks_down;
  static constexpr int cols = 2 * blocks_across;

  /// The operands of one step of the inner dimension.
  static constexpr int step_depth = 8;
  struct Fragments {
    double a[parts][blocks_down][4];
    double b[parts][blocks_across][2];
  };

  __device__ __forceinline__ static void load(Fragments& to, const T* a, const T* b, int k,
                                              bool conjugate_a, bool conjugate_b) {
    a += SlabA::offset(first_row() + group(), k + member());
    b += SlabB::offset(first_col() + group(), k + member());
#pragma unroll
    for (int j = 0; j < blocks_across; ++j) {
#pragma unroll
      for (int v = 0; v < 2; ++v) split(to.b, j, v, b + SlabB::offset(8 * j, 4 * v), conjugate_b);
    }
#pragma unroll
    for (int i = 0; i < blocks_down; ++i) {
#pragma unroll
      for (int v = 0; v < 4; ++v) {
        split(to.a, i, v, a + SlabA::offset(16 * i + v % 2 * 8, v / 2 * 4), conjugate_a);
      }
    }
  }

  __device__ __forceinline__ void accumulate(const Fragments& f) {
#pragma unroll
    for (int i = 0; i < blocks_down; ++i) {
#pragma unroll
      for (int j = 0; j < blocks_across; ++j) {
        mma_16x8x8(sums_[0][i][j], f.a[0][i], f.b[0][j]);
        if constexpr (parts == 2) mma_16x8x8(sums_[1][i][j], f.a[1][i], f.b[0][j]);
      }
      if constexpr (parts == 2) {
#pragma unroll
        for (int j = 0; j < blocks_across; ++j) {
          const double minus_imag[2] = {-f.b[1][j][0], -f.b[1][j][1]};
          mma_16x8x8(sums_[0][i][j], f.a[1][i], minus_imag);
          mma_16x8x8(sums_[1][i][j], f.a[0][i], f.b[1][j]);
        }
      }
    }
  }

  /// This thread's entry (i, j) lies at (row(i), col(j)) in the tile.
  __device__ static int row(int i) { return first_row() + group() + 8 * i; }
  __device__ static int col(int j) { return first_col() + 2 * member() + j / 2 * 8 + j % 2; }

  __device__ __forceinline__ T operator()(int i, int j) const {
    const int v = i % 2 * 2 + j % 2;
    if constexpr (parts == 2) {
      return T(sums_[0][i / 2][j / 2][v], sums_[1][i / 2][j / 2][v]);
    } else {
      return sums_[0][i / 2][j / 2][v];
    }
  }

 private:
  __device__ static int group() { return threadIdx.x % 32 / 4; }
  __device__ static int member() { return threadIdx.x % 4; }
  __device__ static int first_row() {
    return threadIdx.x / 32 % Table::tiling.warps_down * warp_rows;
  }
  __device__ static int first_col() {
    return threadIdx.x / 32 / Table::tiling.warps_down * warp_cols;
  }

  template <class Registers>
  __device__ __forceinline__ static void split(Registers& to, int block, int v, const T* entry,
                                               bool conjugate) {
    if constexpr (parts == 2) {
      const double2 z = *reinterpret_cast<const double2*>(entry);
      to[0][block][v] = z.x;
      to[1][block][v] = conjugate ? -z.y : z.y;
    } else {
      to[0][block][v] = *entry;
    }
  }

  double sums_[parts][blocks_down][blocks_across][4] = {};
};

}  // namespace lockstep::cuda
