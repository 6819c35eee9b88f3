// A leaf in one kernel, with a row in each thread's registers. Rows do not move when they are
// swapped: a thread only notes where its own now belongs.
//
// Registers cannot be indexed, so each step also rotates a row by one entry. The column at work is
// then always the first, and its multiplier enters at the far end.

#include "cuda/lu/mailbox.cuh"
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

template <class T>
struct Board {
  Row<T> offered;
  Row<T> pivot_row;
  Row<T> factors;  ///< the pivot's row, with zeros for its multipliers
  unsigned bids[3][leaf_warps];
  int pivot;

  __device__ void announce(int lane, int step, int row, uint2 part) {
    const int live_bytes = (Row<T>::width - step) * static_cast<int>(sizeof(T));
    pivot_row.parts[lane] = part;
    factors.parts[lane] = {8 * lane < live_bytes ? part.x : 0,
                           8 * lane + 4 < live_bytes ? part.y : 0};
    pivot = row;
  }
};

/// Leaves the best row of all blocks on the board.
template <class T>
__device__ __forceinline__ void choose_pivot(const LeafJob<T>& job, Board<T>& board, int step,
                                             const Bid& own, const T (&entries)[Row<T>::width]) {
  using Real = RealOf<T>;
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  const Bid of_warp = own.best_of_warp<Real>();
  if (lane == 0) {
    board.bids[0][warp] = of_warp.high;
    board.bids[1][warp] = of_warp.low;
    board.bids[2][warp] = of_warp.row;
  }
  __syncthreads();
  const int other = lane % leaf_warps;
  const Bid best =
      Bid{board.bids[0][other], board.bids[1][other], board.bids[2][other]}.best_of_warp<Real>();

  const Mailboxes mailboxes(job.mailboxes, job.first_row + step);
  const bool is_alone = gridDim.x == 1;
  if (!is_alone && threadIdx.x == 0) mailboxes.post(best);
  if (of_warp.row == best.row && best.row != Bid().row) {
    if (own.row == best.row) {
#pragma unroll
      for (int c = 0; c < Row<T>::width; ++c) board.offered.entries[c] = entries[c];
    }
    __syncwarp();
    if (is_alone) {
      board.announce(lane, step, static_cast<int>(best.row), board.offered.parts[lane]);
    } else {
      mailboxes.post_row(lane, board.offered.parts[lane]);
    }
  }
  if (!is_alone && warp == 0) {
    const auto [row, part] = mailboxes.winner<Real>(lane);
    board.announce(lane, step, row, part);
  }
  __syncthreads();
}

template <class T>
__global__ void __launch_bounds__(leaf_threads, 1)
    leaf_kernel(LOCKSTEP_KERNEL_ARGUMENT LeafJob<T> job) {
  constexpr int width = Row<T>::width;
  __shared__ Board<T> board;
  const Matrix<T>& a = job.a;
  const auto cols = static_cast<int>(a.cols);

  int row = blockIdx.x * leaf_threads + threadIdx.x;
  bool is_live = row < a.rows;
  T entries[width];
#pragma unroll
  for (int c = 0; c < width; ++c) entries[c] = is_live && c < cols ? a(row, c) : T(0);
  __threadfence();  // other blocks may write over these as soon as this one has bid

#pragma unroll 1
  for (int step = 0; step < cols; ++step) {
    choose_pivot(job, board, step, is_live ? Bid::of(lu::size_of(entries[0]), row) : Bid(),
                 entries);

    if (const int c = leaf_threads - 1 - threadIdx.x; blockIdx.x == 0 && c < width) {
      if ((step + c) % width < cols) a(step, (step + c) % width) = board.pivot_row.entries[c];
      if (c == 0) job.pivots[step] = job.first_row + board.pivot + 1;
    }
    is_live &= row != board.pivot;
    if (row == step) row = board.pivot;

    // A thread without a row would only send the division down its slow path.
    const T multiplier = lu::by_pivot(board.factors.entries[0])(is_live ? entries[0] : T(1));
#pragma unroll
    for (int c = 1; c < width; ++c) {
      entries[c - 1] = lu::less_product(entries[c], multiplier, board.factors.entries[c]);
    }
    entries[width - 1] = multiplier;
  }

#pragma unroll
  for (int c = 0; c < width; ++c) {
    if (is_live && c >= width - cols) a(row, c - (width - cols)) = entries[c];
  }
}

}  // namespace

template <class T>
void factor_leaf(const Queue& queue, const lu::Leaf<T>& leaf, std::byte* mailboxes) {
  const Index blocks = ceil_div(leaf.height(), leaf_threads);
  launch(queue, leaf_kernel<T>,
         {.blocks = blocks, .threads = leaf_threads, .runs_all_at_once = blocks > 1 && 1 != 0},
         {leaf.own(), leaf.pivots + leaf.row, static_cast<int>(leaf.row), mailboxes});
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void factor_leaf(const Queue&, const lu::Leaf<T>&, std::byte*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda
