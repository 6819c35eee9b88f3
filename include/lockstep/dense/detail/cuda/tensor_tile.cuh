#pragma once

#include <lockstep/dense/detail/cuda/slab.cuh>
#include <lockstep/dense/detail/gpu/tiling.hpp>

namespace lockstep::detail::gpu::cuda {

/// One thread's part of a tile of C in FP64, real or complex, summed by the tensor cores.
/// Slabs keep the order that they have in global memory, so all whole copies are 16 bytes wide.
template <class T, int Row, Major OrderA, Major OrderB>
class TensorTile {
 public:
  static constexpr Tiling tiling = tensor_tilings<T>[Row];

 private:
  static constexpr int parts = parts_of<T>;
  static constexpr int warp_rows = tiling.rows / tiling.warps_down;
  static constexpr int warp_cols = tiling.cols / tiling.warps_across;
  static constexpr int blocks_down = warp_rows / 16;
  static constexpr int blocks_across = warp_cols / 8;

  // Any order of the rows, and of k, gives the same product. These orders make the two entries that
  // a lane needs in adjacent registers adjacent in shared memory too, so that one load brings both.
  static constexpr bool pairs_rows = parts == 1 && OrderA == Major::x;
  static constexpr bool pairs_k = pairs_rows && OrderB == Major::k;

  // Lanes that are served together read 4 values of k, at 4 values of x, or at 2 by wide loads.
  template <int Extent, Major Order>
  using SlabFor =
      Slab<T, Extent, tiling.depth, Order, Order == Major::x ? 4 / parts : (pairs_k ? 8 : 4),
           Order == Major::x && pairs_k ? 2 : 1>;

 public:
  using Scalar = T;
  static constexpr bool is_compiled = has_fp64_tensor_cores;
  using SlabA = SlabFor<tiling.rows, OrderA>;
  using SlabB = SlabFor<tiling.cols, OrderB>;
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
                                              bool conjugate_b) {
    k += pairs_k ? 2 * member() : member();
    a += SlabA::offset(row(0), k);
    b += SlabB::offset(first_col() + group(), k);
    constexpr int next_k = pairs_k ? 1 : 4;
#pragma unroll
    for (int j = 0; j < blocks_across; ++j) {
      read_two<pairs_k>(to.b, j, 0, b + SlabB::offset(8 * j, 0), SlabB::offset(0, next_k));
      if constexpr (parts == 2) {
        for (double& imag : to.b[1][j]) imag = negated_if(conjugate_b, imag);
      }
    }
#pragma unroll
    for (int i = 0; i < blocks_down; ++i) {
#pragma unroll
      for (int v = 0; v < 4; v += 2) {
        read_two<pairs_rows>(to.a, i, v, a + SlabA::offset(16 * i, v / 2 * next_k),
                             SlabA::offset(8, 0));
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
  __device__ static int row(int i) {
    return first_row() + (pairs_rows ? 2 * group() + i / 2 * 16 + i % 2 : group() + 8 * i);
  }
  __device__ static int col(int j) { return first_col() + 2 * member() + j / 2 * 8 + j % 2; }

  /// A warp holds whole sectors of each column, and a thread so many adjacent rows.
  static constexpr bool writes_directly = parts == 1;
  static constexpr int adjacent_rows = pairs_rows ? 2 : 1;

  __device__ __forceinline__ T sum(int i, int j) const {
    const int v = i % 2 * 2 + j % 2;
    if constexpr (parts == 2) {
      return T(sums_[0][i / 2][j / 2][v], sums_[1][i / 2][j / 2][v]);
    } else {
      return sums_[0][i / 2][j / 2][v];
    }
  }

  __device__ __forceinline__ void store(T* shared, int i, int j) const { *shared = sum(i, j); }

 private:
  __device__ static int group() { return threadIdx.x % 32 / 4; }
  __device__ static int member() { return threadIdx.x % 4; }
  __device__ static int first_row() { return threadIdx.x / 32 % tiling.warps_down * warp_rows; }
  __device__ static int first_col() { return threadIdx.x / 32 / tiling.warps_down * warp_cols; }

  /// By an integer instruction, which leaves the FP64 units to the products.
  __device__ static double negated_if(bool negate, double x) {
    return __hiloint2double(__double2hiint(x) ^ (negate ? 0x80000000U : 0), __double2loint(x));
  }

  /// Fills places v and v + 1 of a block, from `first` and from the entry `distance` after it.
  template <bool Adjacent, class Registers>
  __device__ __forceinline__ static void read_two(Registers& to, int block, int v, const T* first,
                                                  int distance) {
    if constexpr (Adjacent) {
      const double2 pair = *reinterpret_cast<const double2*>(first);
      to[0][block][v] = pair.x;
      to[0][block][v + 1] = pair.y;
    } else if constexpr (parts == 2) {
#pragma unroll
      for (int e = 0; e < 2; ++e) {
        const double2 z = *reinterpret_cast<const double2*>(first + e * distance);
        to[0][block][v + e] = z.x;
        to[1][block][v + e] = z.y;
      }
    } else {
      to[0][block][v] = first[0];
      to[0][block][v + 1] = first[distance];
    }
  }

  double sums_[parts][blocks_down][blocks_across][4] = {};
};

}  // namespace lockstep::detail::gpu::cuda
