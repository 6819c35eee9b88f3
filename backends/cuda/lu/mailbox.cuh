#pragma once

// How the blocks of one kernel agree on a pivot. Each 8-byte word that they exchange carries the
// number of its column, so a reader knows a fresh word by itself, and there is no fence or barrier.

#include <climits>
#include <cstdint>

#include <lockstep/dense/detail/contract/lu/arithmetic.hpp>

#include "cuda/lu/kernels.hpp"
#include "cuda/shuffle.cuh"

namespace lockstep::detail::gpu::cuda {

__device__ __forceinline__ unsigned warp_max(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(whole_warp, value);
#else
  for (int step = 16; step > 0; step /= 2)
    value = max(value, __shfl_xor_sync(whole_warp, value, step));
  return value;
#endif
}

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
        stamp_(column % 0xFFFF + 1) {}

  __device__ void post(const PivotCandidate& pivot_candidate) const {
    write(bids_ + blockIdx.x, {pivot_candidate.high, pivot_candidate.low}, pivot_candidate.row);
  }

  /// Each lane of a warp posts 8 bytes of its block's best row.
  __device__ void post_row(int lane, uint2 part) const {
    write(rows_ + blockIdx.x * 32 + lane, part, 0);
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
        if (turn * 32 < gridDim.x) letters[turn] = read(bids_ + block_at(turn));
      }
      is_fresh = true;
#pragma unroll
      for (int turn = 0; turn < most_turns; ++turn) {
        if (turn * 32 < gridDim.x) is_fresh &= bears_stamp(letters[turn]);
      }
    }
    PivotCandidate own;
    unsigned block = 0;
#pragma unroll
    for (int turn = 0; turn < most_turns; ++turn) {
      if (turn * 32 >= gridDim.x) break;
      const Letter& letter = letters[turn];
      const PivotCandidate pivot_candidate{upper(letter.first), upper(letter.second),
                                           middle(letter.first) << 16 | middle(letter.second)};
      if (pivot_candidate.beats(own)) block = block_at(turn);
      if (pivot_candidate.beats(own)) own = pivot_candidate;
    }
    const PivotCandidate best = own.best_of_warp<Real>();
    block = warp_max(own.row == best.row ? block : 0);

    Letter letter;
    do {
      letter = read(rows_ + block * 32 + lane);
    } while (!bears_stamp(letter));
    return {static_cast<int>(best.row), {upper(letter.first), upper(letter.second)}};
  }

 private:
  /// Two words, each of 32 and 16 bits of content and a stamp of 16.
  struct alignas(16) Letter {
    std::uint64_t first;
    std::uint64_t second;
  };

  __device__ static unsigned upper(std::uint64_t word) { return word >> 32; }
  __device__ static unsigned middle(std::uint64_t word) { return word >> 16 & 0xFFFF; }

  __device__ bool bears_stamp(const Letter& letter) const {
    return ((letter.first & 0xFFFF) == stamp_) & ((letter.second & 0xFFFF) == stamp_);
  }

  __device__ void write(Letter* to, uint2 content, unsigned more) const {
    const std::uint64_t first = std::uint64_t{content.x} << 32 | (more & 0xFFFF0000) | stamp_;
    const std::uint64_t second = std::uint64_t{content.y} << 32 | more << 16 | stamp_;
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(first), "l"(second)
                 : "memory");
  }

  __device__ static Letter read(const Letter* from) {
    Letter letter;
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(letter.first), "=l"(letter.second)
                 : "l"(from)
                 : "memory");
    return letter;
  }

  Letter* bids_;
  Letter* rows_;
  unsigned stamp_;
};

}  // namespace lockstep::detail::gpu::cuda
