#pragma once

// LOCKSTEP_WHILE and LOCKSTEP_FOR on a CPU. The loop does not know whether it has lanes until its
// condition varies, or a LOCKSTEP_BREAK is reached in an arm.

#include <lockstep/flow/detail/statements/fork.hpp>

namespace lockstep::detail {

template <int Number, class Thread = ThreadMasks>
class Loop {
 public:
  static constexpr int number = Number;

  LOCKSTEP_INLINE explicit Loop(Site site = Site::here()) : site_(site) {
    entry_.assign(thread(), thread().used);
  }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  LOCKSTEP_INLINE ~Loop() {
    if (!has_lanes_) return;
    if (is_open_ && thread().dead_bits != entry_.dead_bits) {
      stop_at_plain_return(site_.file, site_.line);
    }
    thread().assign(entry_, entry_.used);
    if (is_in_iteration_) Recorder::current().leave();
    if (iterations_ >= 0) Recorder::current().leave_loop(iterations_, true);
  }

  [[nodiscard]] LOCKSTEP_INLINE bool is_open() const { return is_open_; }
  LOCKSTEP_INLINE void close() {
    if (continued_bits_ != 0) stop_at_plain_break(site_.file, site_.line);
    is_open_ = false;
  }

  template <class Condition>
  LOCKSTEP_INLINE bool iterates(const Condition& condition) {
    const auto lanes = goes_on(condition);
    if constexpr (is_masked<decltype(lanes)>) {
      return iterates_in<typename decltype(lanes)::Group>(lanes.truths);
    } else {
      return lanes && is_running();
    }
  }

  /// Brings back the lanes that LOCKSTEP_CONTINUE has parked.
  LOCKSTEP_INLINE void end_iteration() {
    if (!has_lanes_) return;
    thread().assigning.add(continued_, thread().used);
    thread().dead_bits &= ~continued_bits_;
    thread().clear_parked();
    finished_ = thread().dead_bits;
    continued_.clear(thread().used);
    continued_bits_ = 0;
  }

  /// These two return whether to jump: whether no lane is left for the rest of the iteration.
  LOCKSTEP_INLINE bool break_lanes() {
    finished_ |= ~thread().dead_bits;
    is_open_ = !(park_live_lanes() && !is_running());
    return !is_open_;
  }
  LOCKSTEP_INLINE bool continue_lanes() {
    continued_.add(thread().assigning, thread().used);
    continued_bits_ |= ~thread().dead_bits;
    return park_live_lanes() && (thread().parked_bits | finished_) == none;
  }

 private:
  static constexpr unsigned none = ~0U;

  LOCKSTEP_INLINE static Thread& thread() { return per_thread<Thread>(); }

  [[nodiscard]] LOCKSTEP_INLINE bool is_running() const { return finished_ != none; }

  template <class Group>
  LOCKSTEP_INLINE bool iterates_in(const typename Group::Machine::Truths& lanes) {
    if constexpr (Group::width == traced) {
      refuse_traced_loop(site_);
    } else {
      const bool was_running = is_running();
      has_lanes_ = true;
      LiveLanes<Group>::narrow(LiveLanes<Group>::save(), lanes);
      thread().clear_parked();
      finished_ = thread().dead_bits;
      if (Group::purpose == Purpose::profile && was_running) report_iteration(is_running());
      return is_running();
    }
  }

  /// Returns whether a jump may follow.
  LOCKSTEP_INLINE bool park_live_lanes() {
    has_lanes_ = true;
    thread().park_live_lanes();
    return thread().inspected_arms == inspected_arms_;
  }

  LOCKSTEP_INLINE void report_iteration(bool goes_on) {
    if (iterations_ < 0) Recorder::current().enter_loop(site_);
    if (iterations_ < 0) iterations_ = 0;
    if (is_in_iteration_) Recorder::current().leave();
    if (goes_on) Recorder::current().enter_iteration(iterations_++);
    is_in_iteration_ = goes_on;
  }

  Thread entry_{};
  typename Thread::Truths continued_{false};
  unsigned continued_bits_ = 0;
  unsigned finished_ = thread().dead_bits;  ///< one bit for each lane that has no next iteration
  int inspected_arms_ = thread().inspected_arms;
  bool has_lanes_ = false;
  bool is_open_ = true;
  Site site_;

  // For a profile.
  int iterations_ = -1;
  bool is_in_iteration_ = false;
};

}  // namespace lockstep::detail
