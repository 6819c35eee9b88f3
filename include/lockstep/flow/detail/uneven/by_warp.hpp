#pragma once

// Refill on a GPU. A warp works in rounds: its idle lanes start new elements, and then all take up
// to a quantum of steps. The quantum follows the data, from 1 where lanes keep finishing to whole
// elements where neighbours agree.

#include <bit>
#include <cstdint>
#include <string>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/core/detail/warp.hpp>
#include <lockstep/flow/detail/uneven/generation.hpp>

namespace lockstep::detail {

/// The positions that a warp has claimed, and not yet started.
class WarpWorkQueue {
 public:
  LOCKSTEP_INLINE WarpWorkQueue(Index size, Index* claimed, int shift)
      : size_(size), claimed_(claimed), shift_(shift) {}

  [[nodiscard]] LOCKSTEP_INLINE bool is_exhausted() const { return next_ >= size_; }

  /// Gives neighbouring positions to the lanes that have voted. Some may be past the end.
  LOCKSTEP_INLINE Index take(warp::Votes idle) {
    const int rank = warp::count_before(idle);
    const int wanted = warp::count(idle);
    Index position = next_ + rank;
    if (wanted > left_ && !is_exhausted()) {
      const int had = left_;
      claim();
      next_ -= had;
      left_ += had;
      if (rank >= had) position = next_ + rank;
    }
    next_ += wanted;
    left_ = wanted < left_ ? left_ - wanted : 0;
    return position;
  }

 private:
  static constexpr int most_rows = 8;

  /// Long claims spare the counter, and short ones let the warps end together.
  LOCKSTEP_INLINE void claim() {
    const auto rows = static_cast<int>(lesser((size_ - next_) >> shift_, most_rows));
    left_ = warp::size() * (rows > 1 && next_ > 0 ? rows : 1);
    Index first = 0;
    if (warp::lane() == 0) first = Kokkos::atomic_fetch_add(claimed_, Index{left_});
    next_ = warp::of_lane(first, 0);
  }

  Index size_;
  Index* claimed_;
  int shift_;  ///< takes the positions that are left to the rows that a warp may claim
  Index next_ = 0;
  int left_ = 0;
};

inline constexpr int longest_quantum = 1 << 20;

/// From the steps that each lane has just taken, and the lanes that are now idle. It aims at a
/// fifth of them finishing in a round: more would wait long, and fewer would not repay the refill.
LOCKSTEP_INLINE int next_quantum(int quantum, int steps, warp::Votes idle) {
  const auto capped = [](int wanted) {
    return wanted < longest_quantum ? wanted : longest_quantum;
  };
  const int finished = warp::count(idle);
  if (10 * finished <= warp::size()) return capped(2 * quantum);
  if (3 * finished <= warp::size()) return quantum;
  const int useful = warp::sum(steps);
  if (finished == warp::size()) {
    const int longest = warp::max(steps);
    const bool agree = 4 * useful >= 3 * warp::size() * longest;
    if (agree && longest > 0) return capped(4 * longest);
  }
  return 1 + useful / (2 * warp::size() + 1);
}

/// Without a counter, each thread runs only its own element. That is the same machine code, so a
/// choice by timing can change no bit.
template <class AnyGeneration>
struct WarpKernel {
  AnyGeneration generation;
  int shift;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const bool refills = generation.claimed != nullptr;
    WarpWorkQueue work_queue(generation.size, generation.claimed, shift);
    Index position = refills ? work_queue.take(warp::vote(true)) : thread;
    int quantum = refills ? 4 : longest_quantum;
    Uninitialised<Element<typename AnyGeneration::State>> own;
    bool is_busy = false;
    LOCKSTEP_KEEP_LOOP
    while (true) {
      if (!is_busy && position < generation.size && !generation.skips(position)) {
        own.put(generation.start(position));
        is_busy = true;
      }
      typename AnyGeneration::template Advance<int> round{0, false};
      if (is_busy) round = generation.advance(own.value, quantum);
      warp::rejoin();
      if (is_busy && (round.is_done || own.value.steps_left == 0)) {
        generation.end(own.value, round.is_done);
        is_busy = false;
      }

      const warp::Votes idle = warp::vote(!is_busy);
      if (refills && !work_queue.is_exhausted()) {
        quantum = next_quantum(quantum, round.steps, idle);
        position = work_queue.take(idle);
      } else {
        if (warp::count(idle) == warp::size()) return;
        quantum = longest_quantum;
        position = generation.size;
      }
    }
  }
};

/// To refill, it launches as many threads as a GPU can hold of any kernel. Those that come late
/// find no work.
template <class Space, class AnyGeneration>
void run_by_warp(const std::string& name, const Space& space, const AnyGeneration& generation) {
  const Index most = space.concurrency();
  const Index threads =
      generation.claimed != nullptr ? lesser(generation.size, most) : generation.size;
  const auto shift = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(most)));
  launch_kernel(name, range(space, round_up(threads, warp::largest_size)),
                WarpKernel<AnyGeneration>{generation, shift});
}

}  // namespace lockstep::detail
