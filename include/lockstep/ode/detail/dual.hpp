#pragma once

// Dual numbers: a value with its derivatives in K directions. The value is a plain number or lanes,
// and they mix with other numbers by C++'s rules.

#include <limits>
#include <type_traits>

#include <lockstep/flow/math.hpp>

namespace lockstep::detail {

template <class T>
concept Constant = PlainNumber<T> || Varying<T>;

template <class Value, int K>
struct Dual {
  Value slopes[K];  // first, so that a copy moves the same vectors as the arithmetic
  Value value;

  Dual() = default;

  template <Constant C>
  LOCKSTEP_INLINE Dual(C constant) : slopes{}, value(static_cast<Value>(constant)) {}

  template <class Other>
  LOCKSTEP_FLAT Dual(const Dual<Other, K>& other)
      : Dual(of(Value(other.value), [&](int k) { return Value(other.slopes[k]); })) {}

  template <class Slope>
  LOCKSTEP_FLAT static Dual of(const Value& own, const Slope& slope_in) {
    Dual result;
    overwrite(result.value, own);
    LOCKSTEP_UNROLL
    for (int k = 0; k < K; ++k) overwrite(result.slopes[k], slope_in(k));
    return result;
  }

  /// For an index into a table. A real number would lose the derivatives unnoticed.
  template <class Int>
    requires std::numeric_limits<Int>::is_integer
  LOCKSTEP_INLINE explicit operator Int() const {
    return Int(value);
  }

  LOCKSTEP_INLINE Dual& operator+=(const Dual& other) {
    value += other.value;
    LOCKSTEP_UNROLL
    for (int k = 0; k < K; ++k) slopes[k] += other.slopes[k];
    return *this;
  }
  LOCKSTEP_INLINE Dual& operator-=(const Dual& other) {
    value -= other.value;
    LOCKSTEP_UNROLL
    for (int k = 0; k < K; ++k) slopes[k] -= other.slopes[k];
    return *this;
  }
  template <class Other>
  LOCKSTEP_FLAT Dual& operator*=(const Other& other) {
    return *this = *this * other;
  }
  template <class Other>
  LOCKSTEP_FLAT Dual& operator/=(const Other& other) {
    return *this = *this / other;
  }
};

template <class T>
inline constexpr bool is_dual = false;
template <class Value, int K>
inline constexpr bool is_dual<Dual<Value, K>> = true;

/// Numbers of which at least one is dual.
template <class... Ts>
concept WithDual = (is_dual<Ts> || ...) && ((is_dual<Ts> || Constant<Ts>) && ...);

template <class Value, int K, class T>
struct Rebind<Dual<Value, K>, T> {
  using type =
      std::conditional_t<std::is_floating_point_v<T>, Dual<Like<Value, T>, K>, Like<Value, T>>;
};

template <class T>
LOCKSTEP_INLINE const auto& value_of(const T& x) {
  if constexpr (is_dual<T>) return x.value;
  if constexpr (!is_dual<T>) return x;
}

template <class T>
inline constexpr int directions_of = 0;
template <class Value, int K>
inline constexpr int directions_of<Dual<Value, K>> = K;

/// The type of a result.
template <class A, class B>
using CommonDual = Dual<decltype(value_of(std::declval<A>()) * value_of(std::declval<B>())),
                        is_dual<A> ? directions_of<A> : directions_of<B>>;

/// The chain rule, for a function of two arguments with the partial derivatives `by_a` and `by_b`.
template <class A, class B, class Value, class ByA, class ByB>
LOCKSTEP_FLAT CommonDual<A, B> chain(const Value& value, const A& a, const ByA& by_a, const B& b,
                                     const ByB& by_b) {
  return CommonDual<A, B>::of(value, [&](int k) {
    if constexpr (is_dual<A> && is_dual<B>) return by_a * a.slopes[k] + by_b * b.slopes[k];
    if constexpr (!is_dual<B>) return by_a * a.slopes[k];
    if constexpr (!is_dual<A>) return by_b * b.slopes[k];
  });
}

/// A function that is level hides the slope of its argument, which may have overflowed.
template <class Value, class Slope>
LOCKSTEP_FLAT auto damped(const Value& derivative, const Slope& slope) {
  return lockstep::select(derivative == 0, Value(0), derivative * slope);
}

// Operands are taken by value, as device code cannot refer to a constexpr variable.

template <class A, class B>
  requires WithDual<A, B>
LOCKSTEP_FLAT auto operator+(A a, B b) {
  return CommonDual<A, B>::of(value_of(a) + value_of(b), [&](int k) {
    if constexpr (is_dual<A> && is_dual<B>) return a.slopes[k] + b.slopes[k];
    if constexpr (!is_dual<B>) return a.slopes[k];
    if constexpr (!is_dual<A>) return b.slopes[k];
  });
}

template <class A, class B>
  requires WithDual<A, B>
LOCKSTEP_FLAT auto operator-(A a, B b) {
  return CommonDual<A, B>::of(value_of(a) - value_of(b), [&](int k) {
    if constexpr (is_dual<A> && is_dual<B>) return a.slopes[k] - b.slopes[k];
    if constexpr (!is_dual<B>) return a.slopes[k];
    if constexpr (!is_dual<A>) return -b.slopes[k];
  });
}

template <class A, class B>
  requires WithDual<A, B>
LOCKSTEP_FLAT auto operator*(A a, B b) {
  return chain(value_of(a) * value_of(b), a, value_of(b), b, value_of(a));
}

template <class A, class B>
  requires WithDual<A, B>
LOCKSTEP_FLAT auto operator/(A a, B b) {
  const auto quotient = value_of(a) / value_of(b);
  const auto reciprocal = decltype(quotient)(1) / value_of(b);
  [[maybe_unused]] const auto by_b = -quotient * reciprocal;
  return CommonDual<A, B>::of(quotient, [&](int k) {
    if constexpr (is_dual<A> && is_dual<B>) {
      return reciprocal * a.slopes[k] + damped(by_b, b.slopes[k]);
    }
    if constexpr (!is_dual<B>) return reciprocal * a.slopes[k];
    if constexpr (!is_dual<A>) return damped(by_b, b.slopes[k]);
  });
}

template <class Value, int K>
LOCKSTEP_FLAT Dual<Value, K> operator+(const Dual<Value, K>& x) {
  return x;
}
template <class Value, int K>
LOCKSTEP_FLAT Dual<Value, K> operator-(const Dual<Value, K>& x) {
  return Dual<Value, K>::of(-x.value, [&](int k) { return -x.slopes[k]; });
}

// clang-format off
#define LOCKSTEP_COMPARISON(sign)                           \
  template <class A, class B> requires WithDual<A, B>       \
  LOCKSTEP_INLINE auto operator sign(A a, B b) { return value_of(a) sign value_of(b); }
LOCKSTEP_COMPARISON(<) LOCKSTEP_COMPARISON(<=) LOCKSTEP_COMPARISON(>) LOCKSTEP_COMPARISON(>=)
LOCKSTEP_COMPARISON(==) LOCKSTEP_COMPARISON(!=)
#undef LOCKSTEP_COMPARISON
// clang-format on

}  // namespace lockstep::detail

template <class Value, int K>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): the standard allows this one
struct std::numeric_limits<lockstep::detail::Dual<Value, K>> : std::numeric_limits<Value> {};
