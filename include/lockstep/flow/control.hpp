#pragma once

// Write-once control flow. A kernel is a functor whose first argument, `flow`, offers branches,
// loops and memory access. docs/guides/transform.md is the guide.

#include <lockstep/flow/detail/flow.hpp>
#include <lockstep/flow/strategies.hpp>

namespace lockstep {

/// The type of a T (float, double, an integer or bool) in a kernel that has numbers of type Number.
template <class Number, class T>
using Like = detail::Like<Number, T>;

/// A case of flow.match.
template <class Condition, class Arm>
LOCKSTEP_FLAT auto when(Condition condition, const Arm& arm,
                        detail::Site site = detail::Site::here()) {
  return detail::When<Condition, Arm>{condition, arm, site};
}

/// The last case of flow.match.
template <class Arm>
LOCKSTEP_FLAT auto otherwise(const Arm& arm) {
  return detail::Otherwise<Arm>{arm};
}

}  // namespace lockstep
