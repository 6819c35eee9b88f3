#pragma once

// Write-once control flow. A kernel is a functor whose first argument, `flow`, offers select,
// branch and match. docs/flow.md is the guide.

#include <lockstep/flow/detail/flow.hpp>

namespace lockstep {

/// Each element computes only the arm that it takes.
inline constexpr detail::Flow<detail::Strategy::branching> branching{};

/// Every element computes every arm: SIMD lanes on a CPU, no divergent branch on a GPU.
inline constexpr detail::Flow<detail::Strategy::flattened> flattened{};

/// A case of flow.match.
template <class Condition, class Arm>
LOCKSTEP_INLINE auto when(Condition condition, const Arm& arm) {
  return detail::When<Condition, Arm>{condition, arm};
}

/// The last case of flow.match.
template <class Arm>
LOCKSTEP_INLINE auto otherwise(const Arm& arm) {
  return detail::Otherwise<Arm>{arm};
}

}  // namespace lockstep
