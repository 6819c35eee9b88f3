#pragma once

#include <lockstep/flow/detail/control/control.hpp>
#include <lockstep/flow/detail/merge.hpp>

namespace lockstep::detail {

/// Calls visit(taken, arm) for each case in turn, and then finish(what those calls returned...).
/// A lane takes the first case that holds for it, and no other.
template <class Control, class Visit, class Finish, class First, class... Later>
LOCKSTEP_FLAT auto for_each_case(const Visit& visit, const Finish& finish, const First& first,
                                 const Later&... later) {
  using Condition =
      std::conditional_t<is_uniform_case<First>, bool, decltype(Control::own(first.condition))>;
  Condition left = true;
  const auto take = [&]<class Case>(const Case& one) {
    if constexpr (is_last_case<Case>) {
      return visit(left, one.arm);
    } else {
      const Condition taken = left && one.condition;
      overwrite(left, left && !one.condition);
      return visit(taken, one.arm);
    }
  };
  // Braces evaluate from left to right.
  return Tuple<decltype(take(first)), decltype(take(later))...>{take(first), take(later)...}.unpack(
      finish);
}

enum class Blending {
  reduced,     ///< the arms' expressions are merged
  arithmetic,  ///< every arm is computed, and weighted with 0 or 1
  skipping,    ///< every arm is computed that some lane takes
};

/// All lanes go through the arms together, under masks.
template <class Number, Blending How>
struct Flattening : ControlBase<Number> {
  static constexpr bool reduces = How == Blending::reduced;

  template <class Condition>
  LOCKSTEP_FLAT static auto selector(Condition condition) {
    if constexpr (How == Blending::arithmetic) {
      return Weight<decltype(Flattening::own(condition))>{condition};
    } else {
      return Flattening::own(condition);
    }
  }

  template <class Self, class... Cases>
  LOCKSTEP_FLAT static auto choose(Self& self, const Cases&... cases) {
    const auto run = [&](auto taken, const auto& arm) {
      if constexpr (How == Blending::skipping) {
        using Value = decltype(run_masked(self, taken, arm));
        return arm_outcome(
            taken, any_lane(self.active() && taken) ? run_masked(self, taken, arm) : Value{});
      } else {
        return arm_outcome(selector(taken), run_masked(self, taken, arm));
      }
    };
    return for_each_case<Self>(run, [](const auto&... arms) { return merge(arms...); }, cases...);
  }
};

}  // namespace lockstep::detail
