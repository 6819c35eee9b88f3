// A leaf in one kernel, with a row in each thread's registers. Rows do not move when they are
// swapped: a thread only notes where its own now belongs.
//
// Registers cannot be indexed, so each step also rotates a row by one entry. The column at work is
// then always the first, and its multiplier enters at the far end.

#include "cuda/leaves/mailbox.cuh"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"

namespace lockstep::detail::gpu::cuda {
namespace {

constexpr int leaf_warps = leaf_threads / 32;

template <class T>
struct LeafJob {
  Matrix<T> a;  ///< from the diagonal down
  int* pivots;
  int first_row;
  std::byte* mailboxes;
};

template <class T>
union alignas(16) Row {
  static constexpr int width = leaf_row_bytes / sizeof(T);

  T entries[width];
  uint2 parts[32];  ///< one for each lane
};

/// A step's pivot, as every block learns it.
template <class T>
struct Pivot {
  Row<T> whole;
  Row<T> factors;  ///< the same, with zeros for its multipliers
  int row;

  __device__ void announce(int lane, int step, int its_row, uint2 part) {
    const int live_bytes = (Row<T>::width - step) * static_cast<int>(sizeof(T));
    whole.parts[lane] = part;
    factors.parts[lane] = {8 * lane < live_bytes ? part.x : 0,
                           8 * lane + 4 < live_bytes ? part.y : 0};
    row = its_row;
  }
};

template <class T>
struct LeafSharedMemory {
  Pivot<T> pivots[2];  ///< of even and of odd steps
  Row<T> offered;
  unsigned bids[3][leaf_warps];
};

template <class T>
class LeafThread {
  using Real = RealOf<T>;
  static constexpr int width = Row<T>::width;

 public:
  __device__ __forceinline__ LeafThread(const LeafJob<T>& job, LeafSharedMemory<T>& block_state)
      : job_(job), board_(block_state) {
#pragma unroll
    for (int c = 0; c < width; ++c) entries_[c] = is_live_ && c < cols_ ? job.a(row_, c) : T(0);
    __threadfence();  // other blocks may write over these as soon as this one has bid
  }

  /// A bid needs one entry, so the rest of a step's work is done while the next bids travel.
  __device__ __forceinline__ void run() {
    T lead = entries_[0];
#pragma unroll 1
    for (int step = 0; step < cols_; ++step) {
      const Mailboxes mailboxes(job_.mailboxes, job_.first_row + step);
      const unsigned offered_row = pivot_candidate(mailboxes, lead);
      if (step > 0) eliminate(step - 1);
      const Pivot<T>& pivot = agree(mailboxes, step, offered_row);

      is_live_ &= row_ != pivot.row;
      if (row_ == step) row_ = pivot.row;
      // A thread without a row would only send the division down its slow path.
      multiplier_ = lu::by_pivot(pivot.factors.entries[0])(is_live_ ? entries_[0] : T(1));
      lead = lu::less_product(entries_[1], multiplier_, pivot.factors.entries[1]);
    }
    eliminate(cols_ - 1);
#pragma unroll
    for (int c = 0; c < width; ++c) {
      if (is_live_ && c >= width - cols_) job_.a(row_, c - (width - cols_)) = entries_[c];
    }
  }

 private:
  __device__ static bool is_alone() { return gridDim.x == 1; }

  /// Returns the block's best row.
  __device__ __forceinline__ unsigned pivot_candidate(const Mailboxes& mailboxes, T lead) const {
    const PivotCandidate own =
        is_live_ ? PivotCandidate::of(lu::size_of(lead), row_) : PivotCandidate();
    const PivotCandidate of_warp = own.best_of_warp<Real>();
    auto& [highs, lows, rows] = board_.bids;
    if (const int warp = threadIdx.x / 32; threadIdx.x % 32 == 0) {
      highs[warp] = of_warp.high;
      lows[warp] = of_warp.low;
      rows[warp] = of_warp.row;
    }
    __syncthreads();
    const int other = threadIdx.x % leaf_warps;
    const PivotCandidate best =
        PivotCandidate{highs[other], lows[other], rows[other]}.best_of_warp<Real>();
    if (!is_alone() && threadIdx.x == 0) mailboxes.post(best);
    return best.row;
  }

  const __device__ __forceinline__ Pivot<T>& agree(const Mailboxes& mailboxes, int step,
                                                   unsigned offered_row) const {
    Pivot<T>& pivot = board_.pivots[step % 2];
    const int lane = threadIdx.x % 32;
    if (const bool offers = is_live_ && row_ == offered_row; __any_sync(whole_warp, offers)) {
      if (offers) {
#pragma unroll
        for (int c = 0; c < width; ++c) board_.offered.entries[c] = entries_[c];
      }
      __syncwarp();
      if (is_alone()) {
        pivot.announce(lane, step, static_cast<int>(offered_row), board_.offered.parts[lane]);
      } else {
        mailboxes.post_row(lane, board_.offered.parts[lane]);
      }
    }
    if (!is_alone() && threadIdx.x < 32) {
      const auto [row, part] = mailboxes.winner<Real>(lane);
      pivot.announce(lane, step, row, part);
    }
    __syncthreads();
    return pivot;
  }

  /// The first block also writes the pivot's row, which is final.
  __device__ __forceinline__ void eliminate(int step) {
    const Pivot<T>& pivot = board_.pivots[step % 2];
#pragma unroll
    for (int c = 1; c < width; ++c) {
      entries_[c - 1] = lu::less_product(entries_[c], multiplier_, pivot.factors.entries[c]);
    }
    entries_[width - 1] = multiplier_;
    if (const int c = leaf_threads - 1 - threadIdx.x; blockIdx.x == 0 && c < width) {
      const int col = (step + c) & (width - 1);
      if (col < cols_) job_.a(step, col) = pivot.whole.entries[c];
      if (c == 0) job_.pivots[step] = job_.first_row + pivot.row + 1;
    }
  }

  const LeafJob<T>& job_;
  LeafSharedMemory<T>& board_;
  int cols_ = static_cast<int>(job_.a.cols);
  int row_ = blockIdx.x * leaf_threads + threadIdx.x;
  bool is_live_ = row_ < job_.a.rows;
  T multiplier_ = T(0);
  T entries_[width];
};

template <class T>
__global__ void __launch_bounds__(leaf_threads, 1)
    leaf_kernel(LOCKSTEP_KERNEL_ARGUMENT LeafJob<T> job) {
  __shared__ LeafSharedMemory<T> block_state;
  LeafThread<T>(job, block_state).run();
}

}  // namespace

template <class T>
void factor_leaf(const Queue& queue, const lu::Leaf<T>& leaf, std::byte* mailboxes) {
  const Index blocks = ceil_div(leaf.height(), leaf_threads);
  launch(queue, leaf_kernel<T>,
         {.blocks = blocks, .threads = leaf_threads, .runs_all_at_once = blocks > 1},
         {leaf.own(), leaf.pivots + leaf.row, static_cast<int>(leaf.row), mailboxes});
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void factor_leaf(const Queue&, const lu::Leaf<T>&, std::byte*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda
