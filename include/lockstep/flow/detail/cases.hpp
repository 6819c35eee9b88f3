#pragma once

// The parts of a branch, as the user wrote them.

#include <type_traits>

#include <lockstep/flow/detail/expression.hpp>
#include <lockstep/flow/detail/site.hpp>

namespace lockstep::detail {

template <class Condition, class Arm>
struct When {
  Condition condition;
  Arm arm;
  Site site;
};

template <class Arm>
struct Otherwise {
  Arm arm;
};

template <class Case>
inline constexpr bool is_last_case = false;
template <class Arm>
inline constexpr bool is_last_case<Otherwise<Arm>> = true;

/// Whether a case has a plain condition, which in lanes is the same for all elements.
template <class Case>
inline constexpr bool is_uniform_case = false;
template <class Condition, class Arm>
inline constexpr bool is_uniform_case<When<Condition, Arm>> = std::is_integral_v<Condition>;

/// What an arm returns, with Nothing for void.
template <class Arm, class AnyFlow>
LOCKSTEP_FLAT auto run_arm(const Arm& arm, AnyFlow flow) {
  if constexpr (std::is_void_v<decltype(arm(flow))>) {
    arm(flow);
    return Nothing{};
  } else {
    return arm(flow);
  }
}

/// A real jump to one of two computations, whose results get the type that blending them would.
template <class Condition, class Then, class Else>
LOCKSTEP_FLAT auto jump_between(Condition condition, const Then& then, const Else& otherwise) {
  using Result = ChoiceOf<Condition, decltype(expression_value(then())),
                          decltype(expression_value(otherwise()))>;
  if (any_lane(condition)) return widen<Result>(expression_value(then()));
  return widen<Result>(expression_value(otherwise()));
}

}  // namespace lockstep::detail
