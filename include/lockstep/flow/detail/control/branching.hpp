#pragma once

#include <lockstep/flow/detail/control/control.hpp>

namespace lockstep::detail {

/// One element, which jumps to its arm.
template <class Number>
struct Branching : ControlBase<Number> {
  template <class Self, class First, class... Later>
  LOCKSTEP_FLAT static auto choose(Self& self, const First& first, const Later&... later) {
    const auto arm = [&] { return run_arm(first.arm, flow_of(self)); };
    if constexpr (is_last_case<First>) {
      return arm();
    } else if constexpr (!is_lanes<Number> && is_mask<decltype(first.condition)>) {
      // A plain flow that is given lanes cannot jump.
      return blend(first.condition, where(first.condition, arm),
                   where(!first.condition, [&] { return choose(self, later...); }));
    } else {
      return jump_between(Self::own(first.condition), arm, [&] { return choose(self, later...); });
    }
  }
};

}  // namespace lockstep::detail
