#pragma once

// A loop that pauses saves only its state, so it must not pause once its body has assigned to a
// variable outside it. Where loops can pause, each number therefore knows where it was made. The
// compiler works all of this out, and none of it is left to run.

#include <lockstep/flow/detail/live_lanes.hpp>

namespace lockstep::detail {

struct PausableLoop {
  bool is_running;
  bool has_assigned_outside;
};

template <class Group, bool CanPause = (Group::purpose == Purpose::refill && Group::is_masked)>
struct Origin {
  LOCKSTEP_INLINE static void note_assignment() {}
};

template <class Group>
class Origin<Group, true> {
 public:
  LOCKSTEP_INLINE constexpr Origin()
      : is_in_loop_(!__builtin_is_constant_evaluated() && per_thread<PausableLoop>().is_running) {}
  LOCKSTEP_INLINE constexpr Origin(const Origin& /*other*/) : Origin() {}
  Origin& operator=(const Origin&) = delete;
  ~Origin() = default;

  LOCKSTEP_INLINE void note_assignment() const {
    if (!is_in_loop_) per_thread<PausableLoop>().has_assigned_outside = true;
  }

 private:
  bool is_in_loop_;
};

}  // namespace lockstep::detail
