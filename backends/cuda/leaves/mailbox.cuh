#pragma once

// How the blocks of one kernel agree on a pivot.

#include <climits>

#include <lockstep/dense/detail/contract/lu/arithmetic.hpp>

#include "cuda/leaves/kernels.hpp"
#include "cuda/leaves/letter.cuh"
#include "cuda/shuffle.cuh"

namespace lockstep::detail::gpu::cuda {

/// A row's claim to be the pivot. Sizes order as their bits do, with NaN on top; of equals, the
/// first row wins.
struct PivotCandidate {
  unsigned high = 0;
  unsigned low = 0;
  unsigned row = INT_MAX;

  __device__ static PivotCandidate of(float size, int row) {
    return {__float_as_uint(size) & INT_MAX, 0, static_cast<unsigned>(row)};
  }
  __device__ static PivotCandidate of(double size, int row) {
    return {static_cast<unsigned>(__double2hiint(size)) & INT_MAX,
            static_cast<unsigned>(__double2loint(size)), static_cast<unsigned>(row)};
  }

  __device__ bool beats(const PivotCandidate& other) const {
    return high != other.high ? high > other.high
           : low != other.low ? low > other.low
                              : row < other.row;
  }

  template <class Real>
  __device__ PivotCandidate best_of_warp() const {
    PivotCandidate best{warp_max(high)};
    if constexpr (sizeof(Real) == 8) best.low = warp_max(high == best.high ? low : 0);
    best.row = ~warp_max(high == best.high && low == best.low ? ~row : 0);
    return best;
  }
};

/// The mailboxes of one column. There are two sets, as no block gets more than a column ahead.
class Mailboxes {
 public:
  __device__ Mailboxes(std::byte* memory, int column)
      : bids_(reinterpret_cast<Letter*>(memory + column % 2 * (mailbox_bytes / 2))),
        rows_(bids_ + most_leaf_blocks),
        stamp_(Letter::stamp_for(column)) {}

  __device__ void post(const PivotCandidate& pivot_candidate) const {
    Letter::send(bids_ + blockIdx.x,
                 {pivot_candidate.high, pivot_candidate.low, pivot_candidate.row}, stamp_);
  }

  /// Each lane of a warp posts 8 bytes of its block's best row.
  __device__ void post_row(int lane, uint2 part) const {
    Letter::send(rows_ + blockIdx.x * 32 + lane, {part.x, part.y, 0}, stamp_);
  }

  struct Winner {
    int row;
    uint2 part;  ///< the lane's, of that row
  };

  /// For a whole warp. Waits until all blocks have posted.
  template <class Real>
  __device__ Winner winner(int lane) const {
    constexpr int most_turns = most_leaf_blocks / 32;
    const auto block_at = [&](int turn) { return min(turn * 32 + lane, gridDim.x - 1); };
    Letter letters[most_turns];
    for (bool is_fresh = false; !is_fresh;) {
#pragma unroll
      for (int turn = 0; turn < most_turns; ++turn) {
        if (turn * 32 < gridDim.x) letters[turn] = Letter::at(bids_ + block_at(turn));
      }
      is_fresh = true;
#pragma unroll
      for (int turn = 0; turn < most_turns; ++turn) {
        if (turn * 32 < gridDim.x) is_fresh &= letters[turn].bears(stamp_);
      }
    }
    PivotCandidate own;
    unsigned block = 0;
#pragma unroll
    for (int turn = 0; turn < most_turns; ++turn) {
      if (turn * 32 >= gridDim.x) break;
      const auto [high, low, row] = letters[turn].content();
      const PivotCandidate pivot_candidate{high, low, row};
      if (pivot_candidate.beats(own)) block = block_at(turn);
      if (pivot_candidate.beats(own)) own = pivot_candidate;
    }
    const PivotCandidate best = own.best_of_warp<Real>();
    block = warp_max(own.row == best.row ? block : 0);

    Letter letter;
    do {
      letter = Letter::at(rows_ + block * 32 + lane);
    } while (!letter.bears(stamp_));
    return {static_cast<int>(best.row), {letter.content().x, letter.content().y}};
  }

 private:
  Letter* bids_;
  Letter* rows_;
  unsigned stamp_;
};

}  // namespace lockstep::detail::gpu::cuda
