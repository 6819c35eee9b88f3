#pragma once

#include <type_traits>

#include <lockstep/flow/detail/blend.hpp>

namespace lockstep::detail {

template <class Condition, class Arm>
struct When {
  Condition condition;
  Arm arm;
};

template <class Arm>
struct Otherwise {
  Arm arm;
};

enum class Strategy {
  branching,
  flattened,
  in_lanes,  ///< flattened, as transform runs it: a plain bool then holds for all elements alike
};

/// A kernel's first argument: the control flow of one strategy.
template <Strategy How>
struct Flow {
  /// condition ? a : b, of values that are already computed.
  template <class Condition, class A, class B>
  [[nodiscard]] LOCKSTEP_INLINE auto select(Condition condition, const A& a, const B& b) const {
    return blend(condition, a, b);
  }

  /// The value of `then` where the condition holds, and of `otherwise` elsewhere. Both arms may
  /// run, so neither may change anything outside itself.
  template <class Condition, class Then, class Else>
  [[nodiscard]] LOCKSTEP_INLINE auto branch(Condition condition, const Then& then,
                                            const Else& otherwise) const {
    // A plain condition can only diverge in a user's own kernel on a GPU.
    constexpr bool may_diverge = How == Strategy::flattened && LOCKSTEP_GPU_PASS;
    if constexpr (std::is_integral_v<Condition> && !may_diverge) {
      using Result = decltype(blend(condition, then(*this), otherwise(*this)));
      return condition ? Result(then(*this)) : Result(otherwise(*this));
    } else {
      const auto if_true = then(*this);
      return blend(condition, if_true, otherwise(*this));
    }
  }

  /// The value of the first `when` whose condition holds, or else of the final `otherwise`.
  template <class Condition, class Arm, class... Later>
  [[nodiscard]] LOCKSTEP_INLINE auto match(const When<Condition, Arm>& first,
                                           const Later&... later) const {
    static_assert(sizeof...(Later) > 0, "lockstep: match must end with lockstep::otherwise(...)");
    return branch(first.condition, first.arm, [&](auto flow) { return flow.match(later...); });
  }
  template <class Arm>
  [[nodiscard]] LOCKSTEP_INLINE auto match(const Otherwise<Arm>& last) const {
    return last.arm(*this);
  }
};

}  // namespace lockstep::detail
