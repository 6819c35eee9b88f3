// A leaf of Householder QR in one kernel. Every block holds the top 32 rows, and a share of the
// others. A warp keeps a few columns of those in its registers, and needs only the sums of the same
// warp in the other blocks.

#include "cuda/leaves/kernels.hpp"
#include "cuda/leaves/letter.cuh"
#include "cuda/shuffle.cuh"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"

namespace lockstep::detail::gpu::cuda {
namespace {

constexpr int rows_of_lane = 1 + qr_block_rows / 32;  // the first is in the top rows

template <class T>
struct QrJob {
  qr::Leaf<T> leaf;
  Letter* letters;
  int headroom = qr::headroom_for(leaf.a.rows);
};

/// The column at work below its diagonal, in the block's unit.
template <class T>
struct ShownColumn {
  T entries[rows_of_lane][32];
  T alpha;
  qr::Unit<RealOf<T>> unit;
};

template <class T>
struct QrSharedMemory {
  ShownColumn<T> columns[2];
  T gram[qr_width<T>][qr_width<T>];  ///< of V above its diagonal, and on that tau
};

template <class T>
class QrWarp {
  static constexpr int own_cols = qr_width<T> / qr_warps;
  using Unit = qr::Unit<RealOf<T>>;
  using Dots = qr::Dots<T, own_cols>;

 public:
  __device__ __forceinline__ QrWarp(const QrJob<T>& job, QrSharedMemory<T>& shared)
      : job_(job), shared_(shared) {
#pragma unroll
    for (int c = 0; c < own_cols; ++c) {
      for_each_row(job.leaf.a, c, [&](int r, const T* entry, bool exists) {
        entries_[c][r] = exists ? *entry : T(0);
      });
    }
    __threadfence();  // the first block may overwrite the top rows once this one has sent its sums
  }

  __device__ __forceinline__ void run() {
    if (first_col_ == 0) show(0, entries_[0]);
#pragma unroll 1
    for (int k = 0; k < job_.leaf.a.cols; ++k) {
      __syncthreads();
      reflect(k);
    }
#pragma unroll
    for (int c = 0; c < own_cols; ++c) {
      const auto store = [&](int r, T* entry, bool exists) {
        if (exists && (r > 0 || blockIdx.x == 0)) *entry = entries_[c][r];
      };
      for_each_row(job_.leaf.a, c, store);
      if (lane_ <= first_col_ + c) entries_[c][0] = T(lane_ == first_col_ + c ? 1 : 0);
      Matrix<T> v = job_.leaf.v;
      v.strides.row = 1;  // as it is, so that offsets are constants
      for_each_row(v, c, store);
    }
  }

 private:
  __device__ __forceinline__ void show(int k, const T (&column)[rows_of_lane]) const {
    ShownColumn<T>& shown = shared_.columns[k % 2];
    const auto below = [&](int r) { return r > 0 || lane_ > k ? column[r] : T(0); };
    typename Unit::Level level = 0;
#pragma unroll
    for (int r = 0; r < rows_of_lane; ++r) level = max(level, Unit::level_of(below(r)));
    const Unit unit = largest_of_warp(Unit::above(level, job_.headroom));
#pragma unroll
    for (int r = 0; r < rows_of_lane; ++r) shown.entries[r][lane_] = unit.inverse()(below(r));
    if (lane_ == k) {
      shown.alpha = column[0];
      shown.unit = unit;
    }
  }

  __device__ __forceinline__ void reflect(int k) {
    const ShownColumn<T>& shown = shared_.columns[k % 2];
    T x[rows_of_lane];
    Dots dots{.unit = shown.unit};
#pragma unroll
    for (int r = 0; r < rows_of_lane; ++r) {
      x[r] = shown.entries[r][lane_];
      const T left = r > 0 || blockIdx.x == 0 ? conjugate_if(true, x[r]) : T(0);
      dots.squares += square_of(left);
#pragma unroll
      for (int c = 0; c < own_cols; ++c)
        dots.with[c] = multiply_add(left, entries_[c][r], dots.with[c]);
    }
    add_over_warp(dots);
    if (gridDim.x > 1) dots = of_all_blocks(dots, static_cast<int>(job_.leaf.first) + k);

    const qr::Reflector<T> reflector(shown.alpha, dots.squares, dots.unit);
    const T factor = scaled(T(shown.unit.over(dots.unit)), reflector.factor);
#pragma unroll
    for (T& entry : x) entry = factor * entry;  // now v
#pragma unroll
    for (int c = 0; c < own_cols; ++c) {
      T(&column)[rows_of_lane] = entries_[c];
      const int col = first_col_ + c;
      const T dot = reflector.dot(from_lane<32>(column[0], k), dots.with[c]);
      if (col > k) {
        const T weight = reflector.weight(dot);
        if (lane_ >= k)
          column[0] = lane_ == k ? column[0] - weight : lu::less_product(column[0], x[0], weight);
#pragma unroll
        for (int r = 1; r < rows_of_lane; ++r)
          column[r] = lu::less_product(column[r], x[r], weight);
        if (col == k + 1) show(col, column);
        continue;
      }
      if (lane_ == 0) shared_.gram[col][k] = col == k ? reflector.tau : conjugate_if(true, dot);
      if (col < k) continue;
      if (lane_ >= k) column[0] = lane_ == k ? T(reflector.beta) : x[0];
#pragma unroll
      for (int r = 1; r < rows_of_lane; ++r) column[r] = x[r];
    }
  }

  __device__ __forceinline__ static Unit largest_of_warp(Unit unit) {
    constexpr int least = Unit{}.exponent;
    return {least + static_cast<int>(warp_max(unit.exponent - least))};
  }

  /// For lanes that have one unit. All get the same bits.
  __device__ __forceinline__ static void add_over_warp(Dots& dots) {
#pragma unroll
    for (int distance = 16; distance > 0; distance /= 2) {
      dots.squares += from_partner(dots.squares, distance);
#pragma unroll
      for (T& sum : dots.with) {
        if constexpr (is_complex<T>) {
          sum = sum + T(from_partner(sum.re, distance), from_partner(sum.im, distance));
        } else {
          sum += from_partner(sum, distance);
        }
      }
    }
  }

  /// There are two sets of letters, as no block gets more than a column ahead.
  __device__ __forceinline__ Dots of_all_blocks(const Dots& own, int column) const {
    static_assert(sizeof(Dots) <= qr_letters * sizeof(uint3));
    const unsigned stamp = Letter::stamp_for(column);
    Letter* const letters =
        job_.letters + (column % 2 * qr_warps + threadIdx.x / 32) * qr_letters * most_leaf_blocks;
    uint3 contents[qr_letters] = {};
    memcpy(contents, &own, sizeof(Dots));
#pragma unroll
    for (int l = 0; l < qr_letters; ++l) {
      if (lane_ == 0) Letter::send(letters + l * most_leaf_blocks + blockIdx.x, contents[l], stamp);
    }

    Dots sum;
#pragma unroll 1
    for (unsigned first = 0; first < gridDim.x; first += 32) {
      // The lanes wait together, or the shuffles that follow would be done one lane at a time.
      const Letter* const from = letters + min(first + lane_, gridDim.x - 1);
      for (bool is_fresh = false; !__all_sync(whole_warp, is_fresh);) {
        is_fresh = true;
#pragma unroll
        for (int l = 0; l < qr_letters; ++l) {
          const Letter letter = Letter::at(from + l * most_leaf_blocks);
          contents[l] = letter.content();
          is_fresh &= letter.bears(stamp);
        }
      }
      Dots theirs;
      if (first + lane_ < gridDim.x) memcpy(&theirs, contents, sizeof(Dots));
      if (first > 0) theirs.include(sum);
      sum = theirs;
    }
    sum.rescale(largest_of_warp(sum.unit));
    add_over_warp(sum);
    return sum;
  }

  /// Of own column c. Calls visit(r, address, exists).
  template <class Visit>
  __device__ __forceinline__ void for_each_row(const Matrix<T>& matrix, int c,
                                               const Visit& visit) const {
    const int rows = first_col_ + c < matrix.cols ? static_cast<int>(matrix.rows) : 0;
    const int first = static_cast<int>(blockIdx.x) * qr_block_rows + lane_;
    visit(0, &matrix(lane_, first_col_ + c), lane_ < rows);
    T* entry = &matrix(first, first_col_ + c);
#pragma unroll
    for (int r = 1; r < rows_of_lane; ++r) {
      entry += 32 * matrix.strides.row;
      visit(r, entry, 32 * r < rows - first);
    }
  }

  const QrJob<T>& job_;
  QrSharedMemory<T>& shared_;
  int lane_ = threadIdx.x % 32;
  int first_col_ =
      from_lane<32>(threadIdx.x / 32 * own_cols, 0);  // so that it is known to be uniform
  T entries_[own_cols][rows_of_lane];
};

/// As qr::DiagonalBlocks does, but in registers.
template <class T>
__device__ __forceinline__ void write_row_of_t(const Matrix<T>& t, const QrSharedMemory<T>& shared,
                                               int i) {
  T sums[qr_width<T>] = {};
#pragma unroll
  for (int l = 0; l < qr_width<T>; ++l) {
    if (l >= t.cols) break;
    const T entry = l == i ? shared.gram[l][l] : shared.gram[l][l] * sums[l];
    if (l >= i) t(i, l) = entry;
#pragma unroll
    for (int k = l + 1; k < qr_width<T>; ++k)
      sums[k] = lu::less_product(sums[k], entry, shared.gram[l][k]);
  }
}

template <class T>
__global__ void __launch_bounds__(32 * qr_warps, 1)
    qr_kernel(LOCKSTEP_KERNEL_ARGUMENT QrJob<T> job) {
  __shared__ QrSharedMemory<T> shared;
  QrWarp<T>(job, shared).run();
  __syncthreads();
  if (blockIdx.x == 0 && threadIdx.x < job.leaf.t.rows)
    write_row_of_t(job.leaf.t, shared, threadIdx.x);
}

}  // namespace

template <class T>
void factor_leaf(const Queue& queue, const qr::Leaf<T>& leaf, std::byte* letters) {
  const Index blocks = leaf.a.rows > 32 ? ceil_div(leaf.a.rows - 32, qr_block_rows) : 1;
  launch(queue, qr_kernel<T>,
         {.blocks = blocks, .threads = 32 * qr_warps, .runs_all_at_once = blocks > 1},
         {leaf, reinterpret_cast<Letter*>(letters)});
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void factor_leaf(const Queue&, const qr::Leaf<T>&, std::byte*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda
