#pragma once

// Flow's maths on dual numbers.

#include <numbers>

#include <lockstep/ode/detail/dual.hpp>

namespace lockstep {

template <class Condition, class A, class B>
  requires detail::WithDual<A, B>
LOCKSTEP_FLAT auto select(Condition condition, A a, B b) {
  using Dual = detail::CommonDual<A, B>;
  const Dual x = a;
  const Dual y = b;
  return Dual::of(select(condition, x.value, y.value),
                  [&](int k) { return select(condition, x.slopes[k], y.slopes[k]); });
}

namespace detail {

/// A vertical tangent, as of sqrt at 0, counts as level. It would make the whole Jacobian NaN.
template <class Value>
LOCKSTEP_FLAT Value if_finite(const Value& slope) {
  return lockstep::select(isfinite(slope), slope, Value(0));
}

/// The derivative may use the argument `x` and the result `y`.
#define LOCKSTEP_DERIVATIVE(function, ...)                                                  \
  template <class Value, int K>                                                             \
  LOCKSTEP_FLAT Dual<Value, K> function(const Dual<Value, K>& argument) {                   \
    const Value& x = argument.value;                                                        \
    const Value y = function(x);                                                            \
    const Value slope = __VA_ARGS__;                                                        \
    return Dual<Value, K>::of(y, [&](int k) { return damped(slope, argument.slopes[k]); }); \
  }
LOCKSTEP_DERIVATIVE(exp, y)
LOCKSTEP_DERIVATIVE(expm1, exp(x))
LOCKSTEP_DERIVATIVE(log, if_finite(1 / x))
LOCKSTEP_DERIVATIVE(log1p, if_finite(1 / (1 + x)))
LOCKSTEP_DERIVATIVE(log2, if_finite(Value(std::numbers::log2e) / x))
LOCKSTEP_DERIVATIVE(log10, if_finite(Value(std::numbers::log10e) / x))
LOCKSTEP_DERIVATIVE(sqrt, if_finite(1 / (2 * y)))
LOCKSTEP_DERIVATIVE(cbrt, if_finite(1 / (3 * y * y)))
LOCKSTEP_DERIVATIVE(sin, cos(x))
LOCKSTEP_DERIVATIVE(cos, -sin(x))
LOCKSTEP_DERIVATIVE(tan, 1 + y * y)
LOCKSTEP_DERIVATIVE(asin, if_finite(1 / sqrt(1 - x * x)))
LOCKSTEP_DERIVATIVE(acos, if_finite(-1 / sqrt(1 - x * x)))
LOCKSTEP_DERIVATIVE(atan, 1 / (1 + x * x))
LOCKSTEP_DERIVATIVE(sinh, cosh(x))
LOCKSTEP_DERIVATIVE(cosh, sinh(x))
LOCKSTEP_DERIVATIVE(tanh, 1 - y * y)
LOCKSTEP_DERIVATIVE(erf, Value(2 * std::numbers::inv_sqrtpi) * exp(-x * x))
LOCKSTEP_DERIVATIVE(fabs, copysign(Value(1), x))
LOCKSTEP_DERIVATIVE(abs, copysign(Value(1), x))
LOCKSTEP_DERIVATIVE(floor, 0)
LOCKSTEP_DERIVATIVE(ceil, 0)
LOCKSTEP_DERIVATIVE(trunc, 0)
LOCKSTEP_DERIVATIVE(round, 0)
#undef LOCKSTEP_DERIVATIVE

template <class A, class B>
  requires WithDual<A, B>
LOCKSTEP_FLAT auto pow(A base, B exponent) {
  using Value = decltype(CommonDual<A, B>::value);
  const Value x = value_of(base);
  const Value e = value_of(exponent);
  const Value y = pow(x, e);
  const Value by_base = lockstep::select(x == 0, Value(e == 1), e * y / x);
  if constexpr (is_dual<B>) return chain(y, base, by_base, exponent, if_finite(y * log(x)));
  if constexpr (!is_dual<B>) return chain(y, base, by_base, exponent, 0);
}

template <class A, class B>
  requires WithDual<A, B>
LOCKSTEP_FLAT auto hypot(A a, B b) {
  const auto length = hypot(value_of(a), value_of(b));
  return chain(length, a, if_finite(value_of(a) / length), b, if_finite(value_of(b) / length));
}

template <class A, class B>
  requires WithDual<A, B>
LOCKSTEP_FLAT auto atan2(A a, B b) {
  const auto length = hypot(value_of(a), value_of(b));
  return chain(atan2(value_of(a), value_of(b)), a, if_finite(value_of(b) / length / length), b,
               if_finite(-value_of(a) / length / length));
}

// clang-format off
template <class A, class B> requires WithDual<A, B>
LOCKSTEP_FLAT auto copysign(A a, B b) { return lockstep::select(signbit(value_of(b)), -fabs(CommonDual<A, B>(a)), fabs(CommonDual<A, B>(a))); }
template <class A, class B> requires WithDual<A, B>
LOCKSTEP_FLAT auto min(A a, B b) { return lockstep::select(b < a, b, a); }
template <class A, class B> requires WithDual<A, B>
LOCKSTEP_FLAT auto max(A a, B b) { return lockstep::select(a < b, b, a); }
template <class A, class B> requires WithDual<A, B>
LOCKSTEP_FLAT auto fmin(A a, B b) { return lockstep::select(b < a || isnan(value_of(a)), b, a); }
template <class A, class B> requires WithDual<A, B>
LOCKSTEP_FLAT auto fmax(A a, B b) { return lockstep::select(a < b || isnan(value_of(a)), b, a); }
template <class T, class Low, class High> requires WithDual<T, Low, High>
LOCKSTEP_FLAT auto clamp(T x, Low low, High high) { return detail::min(detail::max(x, low), high); }
template <class A, class B, class C> requires WithDual<A, B, C>
LOCKSTEP_FLAT auto fma(A a, B b, C c) { return a * b + c; }

template <class Value, int K> LOCKSTEP_FLAT auto isnan(const Dual<Value, K>& x) { return isnan(x.value); }
template <class Value, int K> LOCKSTEP_FLAT auto isinf(const Dual<Value, K>& x) { return isinf(x.value); }
template <class Value, int K> LOCKSTEP_FLAT auto isfinite(const Dual<Value, K>& x) { return isfinite(x.value); }
template <class Value, int K> LOCKSTEP_FLAT auto signbit(const Dual<Value, K>& x) { return signbit(x.value); }
// clang-format on

}  // namespace detail
}  // namespace lockstep

// Again, as a using-declaration takes only the overloads that come before it.
#include <lockstep/flow/detail/math/names.inc>
