// A leaf of Cholesky's factorisation in one kernel. Every block factors the top square for itself,
// together with a few of the rows below, so that none waits for another. A thread has one row, and
// finishes a group of its entries at a time.

#include <cfloat>

#include "cuda/leaves/kernels.hpp"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"

namespace lockstep::detail::gpu::cuda {
namespace {

constexpr int cholesky_threads = 128;

template <class T>
constexpr int rows_below = cholesky_threads - tile_order<T>;  // of one block

template <class T>
struct CholeskyJob {
  Matrix<T> a;
  unsigned* readers;  ///< the blocks that have read the top square; the last overwrites it
};

/// Zero unless x is positive and finite. Unlike rsqrt it has no branch, so other work fills its
/// waits.
__device__ __forceinline__ double inverse_root(double x) {
  double guess;
  double for_subnormal;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(for_subnormal) : "d"(x * 0x1p200));
  if (x < DBL_MIN) guess = for_subnormal * 0x1p100;
  const double error = fma(-x * guess, guess, 1.0);
  return x > 0 && x <= DBL_MAX ? fma(guess * error, fma(error, 0.375, 0.5), guess) : 0;
}
__device__ __forceinline__ float inverse_root(float x) { return x > 0 ? rsqrtf(x) : 0; }

template <class T>
class CholeskyRow {
 public:
  static constexpr int group = is_complex<T> ? 4 : 8;
  using Columns = T[tile_order<T>][cholesky_threads];

  __device__ CholeskyRow(const CholeskyJob<T>& job, Columns& columns)
      : job_(job), columns_(columns) {
    const Index row =
        is_in_top() ? own_ : cols_ + Index{blockIdx.x} * rows_below<T> + own_ - tile_order<T>;
    const bool exists = row < (is_in_top() ? cols_ : job.a.rows);
    length_ = !exists ? 0 : is_in_top() ? own_ + 1 : cols_;
    entries_ = &job.a(exists ? row : 0, 0);
  }

  __device__ __forceinline__ void run() {
    T next[group];
    load(next, 0);
    unsigned earlier_readers = 0;
#pragma unroll 1
    for (int first = 0; first < cols_; first += group) {
      T x[group];
#pragma unroll
      for (int c = 0; c < group; ++c) x[c] = next[c];
      load(next, first + group);
      if ((own_ | 31) >= first) subtract_earlier(x, first);  // or its warp is finished

      const bool is_in_square = own_ >= first && own_ < first + group;
      if (is_in_square) show(x, first);
      __syncthreads();
      if (first + group >= cols_ && own_ == 0 && gridDim.x > 1) {
        earlier_readers = atomicInc(job_.readers, gridDim.x - 1);
      }
      finish(x, first);
      if (!is_in_square) show(x, first);
      if (!is_in_top()) store(x, first);
      __syncthreads();
      if (is_in_square) show(x, first);
    }
    if (__syncthreads_or(own_ == 0 && earlier_readers == gridDim.x - 1) != 0) store_top();
  }

 private:
  __device__ bool is_in_top() const { return own_ < tile_order<T>; }

  __device__ __forceinline__ void load(T (&x)[group], int first) const {
    const T* entry = entries_ + first * job_.a.strides.col;
#pragma unroll
    for (int c = 0; c < group; ++c, entry += job_.a.strides.col)
      x[c] = first + c < length_ ? *entry : T(0);
  }

  __device__ __forceinline__ void store(const T (&x)[group], int first) const {
    T* entry = entries_ + first * job_.a.strides.col;
#pragma unroll
    for (int c = 0; c < group; ++c, entry += job_.a.strides.col) {
      if (first + c < length_) *entry = x[c];
    }
  }

  __device__ __forceinline__ void show(const T (&x)[group], int first) const {
#pragma unroll
    for (int c = 0; c < group; ++c) columns_[first + c][own_] = x[c];
  }

  /// The rows of the group's own square, in column l.
  const __device__ __forceinline__ T* beside(int l, int first) const {
    return static_cast<const T*>(__builtin_assume_aligned(&columns_[l][first], 16));
  }

  __device__ __forceinline__ void subtract_earlier(T (&x)[group], int first) const {
#pragma unroll 1
    for (int earlier = 0; earlier < first; earlier += group) {
#pragma unroll
      for (int l = 0; l < group; ++l) {
        const T own = columns_[earlier + l][own_];
#pragma unroll
        for (int c = 0; c < group; ++c) {
          x[c] = lu::less_product(x[c], own, conjugate_if(true, beside(earlier + l, first)[c]));
        }
      }
    }
  }

  /// Each thread factors the group's square too, which is quicker than to wait for another.
  __device__ __forceinline__ void finish(T (&x)[group], int first) {
    T square[group][group];
#pragma unroll
    for (int e = 0; e < group * group; ++e) {
      if (e % group >= e / group)
        square[e / group][e % group] = beside(first + e / group, first)[e % group];
    }
#pragma unroll
    for (int c = 0; c < group; ++c) {
      const RealOf<T> pivot = real_part(square[c][c]);
      const T inverse(inverse_root(pivot));
      if (own_ == first + c) pivot_ = pivot;
      x[c] = scaled(inverse, x[c]);
#pragma unroll
      for (int i = c + 1; i < group; ++i) square[c][i] = scaled(inverse, square[c][i]);
#pragma unroll
      for (int j = c + 1; j < group; ++j) {
        const T factor = conjugate_if(true, square[c][j]);
#pragma unroll
        for (int i = j; i < group; ++i)
          square[j][i] = lu::less_product(square[j][i], square[c][i], factor);
        x[j] = lu::less_product(x[j], x[c], factor);
      }
    }
  }

  __device__ __forceinline__ void store_top() const {
    if (own_ >= cols_) return;
    T* entry = entries_;
#pragma unroll 8
    for (int l = 0; l < own_; ++l, entry += job_.a.strides.col) *entry = columns_[l][own_];
    *entry = T(pivot_ > 0 ? sqrt(pivot_) : pivot_);
  }

  const CholeskyJob<T>& job_;
  Columns& columns_;
  int own_ = threadIdx.x;
  int cols_ = static_cast<int>(job_.a.cols);
  int length_;
  T* entries_;
  RealOf<T> pivot_ = 0;
};

template <class T>
__global__ void __launch_bounds__(cholesky_threads, 3)
    cholesky_kernel(LOCKSTEP_KERNEL_ARGUMENT CholeskyJob<T> job) {
  extern __shared__ __align__(16) unsigned char column_bytes[];
  CholeskyRow<T>(job, *reinterpret_cast<typename CholeskyRow<T>::Columns*>(column_bytes)).run();
}

}  // namespace

template <class T>
void factor_leaf(const Queue& queue, const cholesky::Leaf<T>& leaf, std::byte* counter) {
  const Index blocks = ceil_div(leaf.a.rows - leaf.a.cols, rows_below<T>);
  launch(queue, cholesky_kernel<T>,
         {.blocks = blocks > 0 ? blocks : 1,
          .threads = cholesky_threads,
          .shared_bytes = sizeof(typename CholeskyRow<T>::Columns)},
         {leaf.a, reinterpret_cast<unsigned*>(counter)});
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void factor_leaf(const Queue&, const cholesky::Leaf<T>&, std::byte*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda
