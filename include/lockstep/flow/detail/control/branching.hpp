#pragma once

#include <lockstep/flow/detail/control/cohort.hpp>

namespace lockstep::detail {

/// One element, which jumps to its arm.
template <class Number>
struct Branching : Cohort<Number> {
  template <class Self, class First, class... Later>
  LOCKSTEP_FLAT static auto choose(Self& self, const First& first, const Later&... later) {
    const auto arm = [&] { return run_arm(first.arm, flow_of(self)); };
    if constexpr (is_last_case<First>) {
      return arm();
    } else if constexpr (!is_lanes<Number> && is_mask<decltype(first.condition)>) {
      // A plain flow that is given lanes cannot jump.
      return blend(first.condition, arm(), choose(self, later...));
    } else {
      return jump_between(Self::own(first.condition), arm, [&] { return choose(self, later...); });
    }
  }
};

}  // namespace lockstep::detail
