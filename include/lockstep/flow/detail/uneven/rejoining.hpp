#pragma once

// Refill for a loop in the middle of a kernel, on a GPU whose threads each have their own program
// counter. A thread that leaves the loop need not wait for the rest of its warp. They can wait for
// it instead, at the loop's head, until it has finished its element and come back with the next. So
// nothing is saved or replayed.
//
// Every wait is a vote of the whole warp, which pairs up with a vote anywhere else. A thread that
// has no more elements goes on voting until none has, so no order of loops can block a warp.

#include <lockstep/core/detail/warp.hpp>
#include <lockstep/flow/detail/lane_group.hpp>

namespace lockstep::detail {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
inline constexpr bool threads_can_rejoin = true;
#else
inline constexpr bool threads_can_rejoin = false;
#endif

template <class Number>
inline constexpr bool rejoins =
    threads_can_rejoin && requires { requires Number::Group::purpose == Purpose::refill; };

/// One thread's visit to one loop.
class Rejoining {
 public:
  LOCKSTEP_INLINE void begin_iteration() {
    // One vote lets the finished threads go, and the next meets them as they enter.
    int votes = !has_entered_ ? 1 : warp::count_running() <= too_few ? 2 : 0;
    has_entered_ = true;
    LOCKSTEP_KEEP_LOOP
    for (; votes > 0; --votes) warp::vote(true);
  }

  /// The finished threads gather, so that they go through the rest of the kernel together.
  LOCKSTEP_INLINE void leave() const {
    if (has_entered_) warp::vote(true);
  }

  LOCKSTEP_INLINE static void wait_for_others() {
    while (threads_can_rejoin && warp::vote(false) != 0) {
    }
  }

 private:
  static constexpr int too_few = 20;

  bool has_entered_ = false;
};

}  // namespace lockstep::detail
