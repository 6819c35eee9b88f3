#pragma once

// Functions that take a kernel's numbers under every strategy. Plain numbers go to the standard
// library, and lanes to code whose errors docs/guides/flow.md lists.

#include <lockstep/flow/control.hpp>
#include <lockstep/flow/detail/functions.hpp>

namespace lockstep {

// NOLINTBEGIN(misc-unused-using-decls)
using detail::abs, detail::fabs, detail::copysign, detail::signbit, detail::fma;
using detail::exp, detail::expm1, detail::log, detail::log1p, detail::log2, detail::log10;
using detail::floor, detail::ceil, detail::trunc, detail::round;
using detail::isnan, detail::isinf, detail::isfinite;
using detail::min, detail::max, detail::fmin, detail::fmax, detail::clamp;
using detail::sin, detail::cos, detail::tan, detail::asin, detail::acos, detail::atan,
    detail::atan2;
using detail::sinh, detail::cosh, detail::tanh, detail::erf;
using detail::sqrt, detail::cbrt, detail::hypot, detail::pow;
// NOLINTEND(misc-unused-using-decls)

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
