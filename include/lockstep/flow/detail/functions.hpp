#pragma once

// The maths functions. They are in the namespace of a kernel's numbers, so a call finds them
// without a qualifier. Costs are rough counts of instructions.

// A plain number brings no namespace with it. Without these two, abs(x) would find only C's
// abs(int).
#include <math.h>    // NOLINT(modernize-deprecated-headers)
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers)

#include <cmath>
#include <type_traits>

#include <lockstep/flow/detail/math/basic.hpp>
#include <lockstep/flow/detail/math/erf.hpp>
#include <lockstep/flow/detail/math/hyperbolic.hpp>
#include <lockstep/flow/detail/math/inverse_trig.hpp>
#include <lockstep/flow/detail/math/pow.hpp>
#include <lockstep/flow/detail/math/roots.hpp>
#include <lockstep/flow/detail/math/trig.hpp>
#include <lockstep/flow/detail/operations.hpp>

namespace lockstep::detail {

template <class T>
concept AnyNumber = PlainNumber<T> || Varying<T> || is_expression<T>;

/// As in C, a function of integers is that of doubles.
template <class... Ts, class Number = Common<Ts...>>
auto real_for(const Ts&...)
    -> std::conditional_t<std::numeric_limits<Number>::is_integer, Like<Number, double>, Number>;

#define LOCKSTEP_FUNCTION(Name, function, weight)                        \
  struct Name {                                                          \
    static constexpr int cost = weight;                                  \
    template <class... Args>                                             \
    LOCKSTEP_FLAT auto operator()(const Args&... args) const {           \
      using Real = decltype(real_for(args...));                          \
      if constexpr (!is_lanes<Real>) {                                   \
        return std::function(static_cast<Real>(args)...);                \
      } else if constexpr (Real::width == traced) {                      \
        return Real::of(Term::of(#function, Real(args).values...));      \
      } else {                                                           \
        return Real::of(math::function(unmasked(Real(args))...).values); \
      }                                                                  \
    }                                                                    \
  };                                                                     \
  template <AnyNumber... Args>                                           \
  LOCKSTEP_FLAT auto function(Args... args) {                            \
    return operate<Name>(args...);                                       \
  }
LOCKSTEP_FUNCTION(Exp, exp, 25)
LOCKSTEP_FUNCTION(Expm1, expm1, 30)
LOCKSTEP_FUNCTION(Log, log, 40)
LOCKSTEP_FUNCTION(Log1p, log1p, 55)
LOCKSTEP_FUNCTION(Log2, log2, 60)
LOCKSTEP_FUNCTION(Log10, log10, 60)
LOCKSTEP_FUNCTION(Pow, pow, 100)
LOCKSTEP_FUNCTION(Cbrt, cbrt, 80)
LOCKSTEP_FUNCTION(Hypot, hypot, 30)
LOCKSTEP_FUNCTION(Sin, sin, 30)
LOCKSTEP_FUNCTION(Cos, cos, 30)
LOCKSTEP_FUNCTION(Tan, tan, 50)
LOCKSTEP_FUNCTION(Asin, asin, 60)
LOCKSTEP_FUNCTION(Acos, acos, 60)
LOCKSTEP_FUNCTION(Atan, atan, 45)
LOCKSTEP_FUNCTION(Atan2, atan2, 60)
LOCKSTEP_FUNCTION(Sinh, sinh, 45)
LOCKSTEP_FUNCTION(Cosh, cosh, 40)
LOCKSTEP_FUNCTION(Tanh, tanh, 45)
LOCKSTEP_FUNCTION(Erf, erf, 55)
LOCKSTEP_FUNCTION(Fabs, fabs, 0)
LOCKSTEP_FUNCTION(Copysign, copysign, 0)
LOCKSTEP_FUNCTION(Fma, fma, 0)
LOCKSTEP_FUNCTION(Fmin, fmin, 0)
LOCKSTEP_FUNCTION(Fmax, fmax, 0)
LOCKSTEP_FUNCTION(Floor, floor, 0)
LOCKSTEP_FUNCTION(Ceil, ceil, 0)
LOCKSTEP_FUNCTION(Trunc, trunc, 0)
LOCKSTEP_FUNCTION(Round, round, 0)
#undef LOCKSTEP_FUNCTION

struct Sqrt {
  static constexpr int cost = 15;
  template <class T>
  LOCKSTEP_FLAT auto operator()(const T& x) const {
    if constexpr (PlainNumber<T>) return std::sqrt(x);
    if constexpr (!PlainNumber<T>) return Arithmetic<decltype(real_for(x))>::sqrt(x);
  }
};

struct Abs {
  static constexpr int cost = 0;
  template <class T>
  LOCKSTEP_FLAT auto operator()(const T& x) const {
    if constexpr (PlainNumber<T>) return std::abs(x);
    if constexpr (!PlainNumber<T>) return Arithmetic<Common<T>>::abs(x);
  }
};

template <bool IsMax>
struct Extreme {
  static constexpr int cost = 0;
  template <class A, class B>
  LOCKSTEP_FLAT auto operator()(const A& a, const B& b) const {
    const Common<A, B> x = a;
    const Common<A, B> y = b;
    if constexpr (PlainNumber<A> && PlainNumber<B>) {
      return (IsMax ? x < y : y < x) ? y : x;
    } else {
      return IsMax ? max(x, y) : min(x, y);
    }
  }
};

// clang-format off
template <AnyNumber T> LOCKSTEP_FLAT auto sqrt(T x) { return operate<Sqrt>(x); }
template <AnyNumber T> LOCKSTEP_FLAT auto abs(T x) { return operate<Abs>(x); }

/// Like std::min and std::max, they return `a` if the two are equal or either is NaN.
template <AnyNumber A, AnyNumber B> LOCKSTEP_FLAT auto min(A a, B b) { return operate<Extreme<false>>(a, b); }
template <AnyNumber A, AnyNumber B> LOCKSTEP_FLAT auto max(A a, B b) { return operate<Extreme<true>>(a, b); }
// clang-format on

template <AnyNumber T, AnyNumber Low, AnyNumber High>
LOCKSTEP_FLAT auto clamp(T x, Low low, High high) {
  return detail::min(detail::max(x, low), high);
}

template <AnyNumber T>
LOCKSTEP_FLAT auto isnan(T x) {
  const auto value = expression_value(x);
  return value != value;  // NOLINT(misc-redundant-expression)
}

template <AnyNumber T>
LOCKSTEP_FLAT auto isinf(T x) {
  return detail::fabs(expression_value(x)) == HUGE_VALF;
}

template <AnyNumber T>
LOCKSTEP_FLAT auto isfinite(T x) {
  return detail::fabs(expression_value(x)) < HUGE_VALF;
}

template <AnyNumber T>
LOCKSTEP_FLAT auto signbit(T x) {
  return detail::copysign(1.0F, expression_value(x)) < 0;
}

}  // namespace lockstep::detail
