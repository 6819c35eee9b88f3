#pragma once

// Functions that take a kernel's numbers under every strategy. Plain numbers go to the standard
// library, and lanes to code whose errors docs/guides/flow.md lists.

#include <lockstep/flow/control.hpp>
#include <lockstep/flow/detail/functions.hpp>
#include <lockstep/flow/detail/math/names.inc>

namespace lockstep {

/// condition ? a : b, of numbers, arrays or structs. Both are computed, but an Inf or NaN on the
/// other side does not leak.
template <class Condition, class A, class B>
LOCKSTEP_FLAT auto select(Condition condition, A a, B b) {
  using namespace detail;
  if constexpr (PlainNumber<Condition> && PlainNumber<A> && PlainNumber<B>) {
    return condition ? a : b;
  } else {
    return blend(as_condition(expression_value(condition)), expression_value(a),
                 expression_value(b));
  }
}

}  // namespace lockstep
