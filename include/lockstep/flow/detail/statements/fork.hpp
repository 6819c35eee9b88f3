#pragma once

// LOCKSTEP_IF on a CPU. A macro can only run both arms of an `if` by putting a loop around it:
//
//   if (Fork fork(condition); fork.enters_first_arm()) goto first;
//   else if (fork.takes_one_arm) goto second;
//   else for (; fork.is_open(); fork.close())
//     for (; fork.enters_second_arm(); fork.leave_arm())
//       second: if (false) first: ... else ...
//
// On a bool, both loops are entered by a jump and their conditions are constants. The compiler thus
// sees a plain `if` before it decides what to inline.

#include <lockstep/flow/detail/recorder.hpp>
#include <lockstep/flow/detail/statements/decisions.hpp>
#include <lockstep/flow/detail/statements/misuse.hpp>

namespace lockstep::detail {

template <class Condition>
class Fork {
 public:
  static constexpr bool takes_one_arm = true;

  LOCKSTEP_INLINE Fork(bool taken, Site site) : taken_(taken), site_(site) {}

  [[nodiscard]] LOCKSTEP_INLINE static constexpr bool is_open() { return false; }
  [[nodiscard]] LOCKSTEP_INLINE bool enters_first_arm() const { return taken_; }
  [[nodiscard]] LOCKSTEP_INLINE static constexpr bool enters_second_arm() { return false; }
  LOCKSTEP_INLINE void leave_arm() { is_in_arm_ = false; }
  LOCKSTEP_INLINE void close() const {
    if (is_in_arm_) stop_at_plain_break(site_.file, site_.line);
  }

 private:
  bool taken_;
  bool is_in_arm_ = true;
  Site site_;
};

template <class T, class Group>
class Fork<Mask<T, Group>> {
  using Live = LiveLanes<Group>;
  static constexpr bool is_profiled = Group::purpose == Purpose::profile;
  static constexpr bool is_inspected = is_profiled || Group::width == traced;

 public:
  static constexpr bool takes_one_arm = false;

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
    if (Group::width == traced && per_thread<ThreadMasks>().parked_bits != 0) {
      refuse_traced_loop(site_);
    }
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
