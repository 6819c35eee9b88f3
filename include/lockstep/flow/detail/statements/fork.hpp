#pragma once

// LOCKSTEP_IF on a CPU. A macro can only run both arms of an `if` by putting a loop around it:
//
//   for (Fork fork(condition); fork.is_open(); fork.close())
//     if (fork.enters_first_arm()) goto first; else
//       for (; fork.enters_second_arm(); fork.leave_arm())
//         if (false) first: ... else ...
//
// Neither loop repeats any code, so the compiler soon removes both.

#include <lockstep/flow/detail/recorder.hpp>
#include <lockstep/flow/detail/statements/decisions.hpp>
#include <lockstep/flow/detail/statements/misuse.hpp>

namespace lockstep::detail {

template <class Condition>
class Fork {
 public:
  LOCKSTEP_INLINE Fork(bool taken, Site site) : taken_(taken), site_(site) {}

  [[nodiscard]] LOCKSTEP_INLINE bool is_open() const { return is_open_; }
  [[nodiscard]] LOCKSTEP_INLINE bool enters_first_arm() const { return taken_; }
  [[nodiscard]] LOCKSTEP_INLINE bool enters_second_arm() const { return is_open_; }
  LOCKSTEP_INLINE void leave_arm() { is_open_ = false; }
  LOCKSTEP_INLINE void close() {
    if (is_open_) stop_at_plain_break(site_.file, site_.line);
    is_open_ = false;
  }

 private:
  bool taken_;
  bool is_open_ = true;
  Site site_;
};

template <class T, class Group>
class Fork<Mask<T, Group>> {
  using Live = LiveLanes<Group>;
  static constexpr bool is_profiled = Group::purpose == Purpose::profile;
  static constexpr bool is_inspected = is_profiled || Group::width == traced;

 public:
  LOCKSTEP_INLINE Fork(const Mask<T, Group>& taken, Site site)
      : outer_(Live::save()), taken_(taken.truths), site_(site) {
    if constexpr (is_inspected) ++per_thread<ThreadMasks>().inspected_arms;
    if (is_recorded()) Recorder::current().enter_arm(site, any_lane(taken) ? 0 : 1, 2);
  }
  Fork(const Fork&) = delete;
  Fork& operator=(const Fork&) = delete;

  /// A LOCKSTEP_BREAK that jumps leaves no lane live.
  LOCKSTEP_INLINE ~Fork() {
    if (is_in_arm_ && Live::bits() != 0) stop_at_plain_return(site_.file, site_.line);
  }

  [[nodiscard]] LOCKSTEP_INLINE bool is_open() const { return is_open_; }

  LOCKSTEP_INLINE bool enters_first_arm() {
    Live::narrow(outer_, taken_);
    return enters();
  }
  LOCKSTEP_INLINE bool enters_second_arm() {
    if (!has_second_arm_) return false;
    has_second_arm_ = false;
    Live::narrow_to_others(outer_, taken_);
    return enters();
  }
  LOCKSTEP_INLINE void leave_arm() { is_in_arm_ = false; }

  LOCKSTEP_INLINE void close() {
    if (is_in_arm_) stop_at_plain_break(site_.file, site_.line);
    if (Group::width == traced && per_thread<ThreadMasks>().parked != 0) refuse_traced_loop(site_);
    is_open_ = false;
    Live::rejoin(outer_);
    if constexpr (is_inspected) --per_thread<ThreadMasks>().inspected_arms;
    if (is_recorded()) Recorder::current().leave();
  }

 private:
  LOCKSTEP_INLINE bool enters() {
    if (Live::bits() == 0) return false;
    is_in_arm_ = true;
    return true;
  }

  [[nodiscard]] LOCKSTEP_INLINE bool is_recorded() const {
    if constexpr (is_profiled) return (outer_.dead & 1) == 0;
    return false;
  }

  typename Live::State outer_;
  typename Group::Machine::Truths taken_;
  bool has_second_arm_ = true;
  bool is_in_arm_ = false;
  bool is_open_ = true;
  Site site_;
};

template <class Condition>
LOCKSTEP_INLINE auto fork_at(const Condition& condition, Site site = Site::here()) {
  return Fork<decltype(takes_arm(condition))>(takes_arm(condition), site);
}

}  // namespace lockstep::detail
