// A leaf of Cholesky's factorisation in one kernel. Every block factors the top square for itself,
// together with a few of the rows below, so that none waits for another.

#include "cuda/leaves/kernels.hpp"
#include "cuda/shuffle.cuh"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"

namespace lockstep::detail::gpu::cuda {
namespace {

constexpr int cholesky_warps = 8;
constexpr int rows_per_lane = 4;

template <class T>
constexpr int rows_below = 32 * rows_per_lane - tile_order<T>;  // of one block

template <class T>
struct CholeskyJob {
  Matrix<T> a;
  unsigned* readers;  ///< the blocks that have read the top square; the last overwrites it
};

/// A warp holds a few neighbouring columns in its registers.
template <class T>
class CholeskyWarp {
 public:
  static constexpr int own_cols = tile_order<T> / cholesky_warps;
  using Column = T[32 * rows_per_lane];

  __device__ __forceinline__ explicit CholeskyWarp(const Matrix<T>& a) : a_(a) {
    for_each_entry(
        [&](T& entry, int r, int col) { entry = is_stored(r, col) ? a(row(r), col) : T(0); });
  }

  /// Finishes own column c, which is column k, and shows it to the block.
  __device__ __forceinline__ void finish(int c, int k, Column& shown) {
    T(&column)[rows_per_lane] = entries_[c];
    const RealOf<T> pivot = from_lane<32>(real_part(k < 32 ? column[0] : column[1]), k % 32);
    const RealOf<T> inverse = pivot > 0 ? rsqrt(pivot) : 0;
#pragma unroll
    for (int r = 0; r < rows_per_lane; ++r) {
      column[r] = scaled(T(inverse), column[r]);
      shown[32 * r + lane_] = column[r];
    }
    if (lane_ == c) pivot_ = pivot;
  }

  /// To the own columns from `first` on.
  __device__ __forceinline__ void apply(const Column& shown, int first) {
    T column[rows_per_lane];
#pragma unroll
    for (int r = 0; r < rows_per_lane; ++r) column[r] = shown[32 * r + lane_];
#pragma unroll
    for (int c = first; c < own_cols; ++c) {
      const T factor = conjugate_if(true, shown[first_col_ + c]);
#pragma unroll
      for (int r = 0; r < rows_per_lane; ++r) {
        entries_[c][r] = lu::less_product(entries_[c][r], column[r], factor);
      }
    }
  }

  __device__ __forceinline__ void store(bool with_top) {
    for_each_entry([&](const T& entry, int r, int col) {
      if (is_stored(r, col) && (r >= top_rows || (with_top && row(r) > col)))
        a_(row(r), col) = entry;
    });
    if (const int k = first_col_ + lane_; with_top && lane_ < own_cols && k < a_.cols) {
      a_(k, k) = T(pivot_ > 0 ? sqrt(pivot_) : pivot_);
    }
  }

 private:
  static constexpr int top_rows = tile_order<T> / 32;  // of a lane

  __device__ Index row(int r) const {
    const Index first =
        r < top_rows ? 0 : a_.cols + Index{blockIdx.x} * rows_below<T> - tile_order<T>;
    return first + 32 * r + lane_;
  }
  __device__ bool is_stored(int r, int col) const {
    return col < a_.cols && (r < top_rows ? col <= row(r) && row(r) < a_.cols : row(r) < a_.rows);
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_entry(const Visit& visit) {
#pragma unroll
    for (int r = 0; r < rows_per_lane; ++r) {
#pragma unroll
      for (int c = 0; c < own_cols; ++c) visit(entries_[c][r], r, first_col_ + c);
    }
  }

  const Matrix<T>& a_;
  int lane_ = threadIdx.x % 32;
  int first_col_ = threadIdx.x / 32 * own_cols;
  RealOf<T> pivot_ = 0;  ///< of the own column with the lane's number
  T entries_[own_cols][rows_per_lane];
};

template <class T>
__global__ void __launch_bounds__(32 * cholesky_warps, 2)
    cholesky_kernel(LOCKSTEP_KERNEL_ARGUMENT CholeskyJob<T> job) {
  using Warp = CholeskyWarp<T>;
  __shared__ __align__(16) typename Warp::Column shown[2];
  Warp own(job.a);
  __syncthreads();
  unsigned earlier_readers = 0;
  if (gridDim.x > 1 && threadIdx.x == 0) earlier_readers = atomicInc(job.readers, gridDim.x - 1);

  const int warp = threadIdx.x / 32;
#pragma unroll 1
  for (int owner = 0; owner * Warp::own_cols < job.a.cols; ++owner) {
#pragma unroll
    for (int c = 0; c < Warp::own_cols; ++c) {
      if (warp == owner) own.finish(c, owner * Warp::own_cols + c, shown[c % 2]);
      __syncthreads();
      if (warp == owner) own.apply(shown[c % 2], c + 1);
      if (warp > owner) own.apply(shown[c % 2], 0);
    }
  }
  own.store(__syncthreads_or(threadIdx.x == 0 && earlier_readers == gridDim.x - 1) != 0);
}

}  // namespace

template <class T>
void factor_leaf(const Queue& queue, const cholesky::Leaf<T>& leaf, std::byte* counter) {
  const Index blocks = ceil_div(leaf.a.rows - leaf.a.cols, rows_below<T>);
  launch(queue, cholesky_kernel<T>, {blocks > 0 ? blocks : 1, 32 * cholesky_warps},
         {leaf.a, reinterpret_cast<unsigned*>(counter)});
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void factor_leaf(const Queue&, const cholesky::Leaf<T>&, std::byte*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda
