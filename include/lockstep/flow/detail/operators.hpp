#pragma once

// Arithmetic on lanes. Operands of different types meet as they do in C++.

#include <type_traits>
#include <utility>

#include <lockstep/flow/detail/lanes.hpp>

namespace lockstep::detail {

template <class T>
struct OperandTraits {};
template <PlainNumber T>
struct OperandTraits<T> {
  using Scalar = Promoted<T>;
  using Number = Scalar;
};
template <Varying T>
struct OperandTraits<T> {
  using Scalar = decltype(+typename T::Scalar{});
  using Number = Like<T, Scalar>;
};
template <VaryingExpression T>
struct OperandTraits<T> : OperandTraits<typename T::Value> {};

template <class... Ts>
concept Mixable =
    (requires { typename OperandTraits<Ts>::Scalar; } && ...) && (!PlainNumber<Ts> || ...);

template <class First, class... Rest>
struct CommonTraits {
  using type = typename OperandTraits<First>::Number;
};
template <class First, class Second, class... Rest>
struct CommonTraits<First, Second, Rest...> {
  using A = OperandTraits<First>;
  using B = OperandTraits<Second>;
  using type = typename CommonTraits<
      Like<std::conditional_t<PlainNumber<First>, typename B::Number, typename A::Number>,
           decltype(typename A::Scalar{} + typename B::Scalar{})>,
      Rest...>::type;
};

/// The type in which C++ would combine these numbers.
template <class... Ts>
using Common = typename CommonTraits<Ts...>::type;

/// The operations on two numbers of one type.
template <class Number>
struct Arithmetic {
  using T = typename Number::Scalar;
  using Condition = typename Number::Condition;
  using Unsigned = Like<Number, std::make_unsigned_t<BitsOf<T>>>;
  static constexpr bool is_real = std::is_floating_point_v<T>;
  static constexpr bool may_overflow = !is_real && std::is_signed_v<T>;
  static constexpr bool is_gpu_thread = Number::width == 1 && LOCKSTEP_GPU_PASS;
  static constexpr bool may_fuse = Number::Group::rounding == Rounding::contracted;

  LOCKSTEP_INLINE static Number negate(const Number& a) {
    if constexpr (may_overflow) return Unsigned::of(-Unsigned(a).values);
    if constexpr (!may_overflow) return Number::of(-a.values);
  }
  LOCKSTEP_INLINE static Number add(const Number& a, const Number& b) {
    if constexpr (may_overflow) return Arithmetic<Unsigned>::add(a, b);
    if constexpr (!may_overflow) return Number::of(a.values + b.values);
  }
  LOCKSTEP_INLINE static Number subtract(const Number& a, const Number& b) {
    if constexpr (may_overflow) return Arithmetic<Unsigned>::subtract(a, b);
    if constexpr (!may_overflow) return Number::of(a.values - b.values);
  }
  LOCKSTEP_INLINE static Number multiply(const Number& a, const Number& b) {
    if constexpr (may_overflow) {
      return Arithmetic<Unsigned>::multiply(a, b);
    } else if constexpr (is_real && !may_fuse) {
      return Number::of(rounded_product(a.values, b.values));
    } else {
      return Number::of(a.values * b.values);
    }
  }
  LOCKSTEP_INLINE static Number divide(const Number& a, const Number& b) {
    if constexpr (is_real && is_gpu_thread && Number::Group::jumps) {
      return Number::of(rounded_quotient(a.values, b.values));
    } else if constexpr (is_real && is_gpu_thread) {
      return Number::of(UniformMath<T, !may_fuse>::divide(a.values, b.values));
    } else if constexpr (is_real) {
      // Division by a power of two becomes a product, which the compiler could then fuse.
      return Number::of(may_fuse ? a.values / b.values : opaque(a.values / b.values));
    } else {
      // The two divisors that can trap.
      const Condition negates = may_overflow && equal(b, T(-1));
      const Number safe = Number::blend(equal(b, 0) || negates, 1, b);
      return Number::blend(negates, negate(a), Number::of(a.values / safe.values));
    }
  }
  LOCKSTEP_INLINE static Number remainder(const Number& a, const Number& b) {
    static_assert(!is_real, "lockstep: % takes integers");
    return subtract(a, multiply(divide(a, b), b));
  }

  // clang-format off
  LOCKSTEP_INLINE static Number both(const Number& a, const Number& b) { return Number::of(a.values & b.values); }
  LOCKSTEP_INLINE static Number either(const Number& a, const Number& b) { return Number::of(a.values | b.values); }
  LOCKSTEP_INLINE static Number differ(const Number& a, const Number& b) { return Number::of(a.values ^ b.values); }
  LOCKSTEP_INLINE static Number shift_left(const Number& a, const Number& b) { return Number::of(a.values << as_shift(b).values); }
  LOCKSTEP_INLINE static Number shift_right(const Number& a, const Number& b) { return Number::of(a.values >> as_shift(b).values); }

  LOCKSTEP_INLINE static Condition less(const Number& a, const Number& b) { return compare<Relation::less>(a, b); }
  LOCKSTEP_INLINE static Condition at_most(const Number& a, const Number& b) { return compare<Relation::at_most>(a, b); }
  LOCKSTEP_INLINE static Condition greater(const Number& a, const Number& b) { return less(b, a); }
  LOCKSTEP_INLINE static Condition at_least(const Number& a, const Number& b) { return at_most(b, a); }
  LOCKSTEP_INLINE static Condition equal(const Number& a, const Number& b) { return compare<Relation::equal>(a, b); }
  LOCKSTEP_INLINE static Condition unequal(const Number& a, const Number& b) { return compare<Relation::unequal>(a, b); }
  // clang-format on

  LOCKSTEP_INLINE static Number abs(const Number& x) {
    if constexpr (is_real) return Number::of(Number::Machine::abs(x.values));
    if constexpr (!is_real) return Number::blend(less(x, 0), negate(x), x);
  }

  LOCKSTEP_INLINE static Number sqrt(const Number& x) {
    if constexpr (is_gpu_thread && !Number::Group::jumps) {
      return Number::of(UniformMath<T>::sqrt(x.values));
    } else {
      return Number::of(Number::Machine::sqrt(x.values));
    }
  }

 private:
  template <Relation Is>
  LOCKSTEP_INLINE static Condition compare(const Number& a, const Number& b) {
    return Condition::of(Number::Machine::template compare<Is>(a.values, b.values));
  }
  LOCKSTEP_INLINE static Number as_shift(const Number& count) {
    return both(count, 8 * sizeof(T) - 1);
  }
  LOCKSTEP_INLINE static auto opaque(const typename Number::Values& values) {
    if constexpr (may_fuse) return values;
    if constexpr (!may_fuse) return rounded_product(values, Number(1).values);
  }
};

/// Expressions have + - * / of their own.
template <class A, class B>
concept Evaluated = Mixable<A, B> && !VaryingExpression<A> && !VaryingExpression<B>;

/// Conditions have == and != of their own.
template <class A, class B>
concept Comparable = Mixable<A, B> && !(is_mask<A> && is_mask<B>);

// Operands are taken by value, as device code cannot refer to a constexpr variable.
// clang-format off
#define LOCKSTEP_OPERATOR(sign, name, Operands, ...)                   \
  template <class A, class B> requires Operands<A, B>                  \
  LOCKSTEP_INLINE auto operator sign(A a, B b) { return Arithmetic<Common<__VA_ARGS__>>::name(a, b); }
LOCKSTEP_OPERATOR(+, add, Evaluated, A, B)
LOCKSTEP_OPERATOR(-, subtract, Evaluated, A, B)
LOCKSTEP_OPERATOR(*, multiply, Evaluated, A, B)
LOCKSTEP_OPERATOR(/, divide, Evaluated, A, B)
LOCKSTEP_OPERATOR(%, remainder, Mixable, A, B)
LOCKSTEP_OPERATOR(&, both, Mixable, A, B)
LOCKSTEP_OPERATOR(|, either, Mixable, A, B)
LOCKSTEP_OPERATOR(^, differ, Mixable, A, B)
LOCKSTEP_OPERATOR(<<, shift_left, Mixable, Like<Common<A, B>, typename OperandTraits<A>::Scalar>)
LOCKSTEP_OPERATOR(>>, shift_right, Mixable, Like<Common<A, B>, typename OperandTraits<A>::Scalar>)
LOCKSTEP_OPERATOR(<, less, Mixable, A, B)
LOCKSTEP_OPERATOR(<=, at_most, Mixable, A, B)
LOCKSTEP_OPERATOR(>, greater, Mixable, A, B)
LOCKSTEP_OPERATOR(>=, at_least, Mixable, A, B)
LOCKSTEP_OPERATOR(==, equal, Comparable, A, B)
LOCKSTEP_OPERATOR(!=, unequal, Comparable, A, B)
#undef LOCKSTEP_OPERATOR

template <Varying A> LOCKSTEP_INLINE auto operator+(const A& a) { return Common<A>(a); }
template <Varying A> LOCKSTEP_INLINE auto operator-(const A& a) { return Arithmetic<Common<A>>::negate(a); }
template <Varying A> LOCKSTEP_INLINE auto operator~(const A& a) { return Common<A>::of(~Common<A>(a).values); }

// Of two conditions, these give a condition.
template <class T, class U, class Group>
LOCKSTEP_INLINE auto operator&(Mask<T, Group> a, Mask<U, Group> b) { return a && b; }
template <class T, class U, class Group>
LOCKSTEP_INLINE auto operator|(Mask<T, Group> a, Mask<U, Group> b) { return a || b; }
// clang-format on

/// A number counts as true where it is not zero.
template <class T>
LOCKSTEP_INLINE auto as_condition(const T& x) {
  if constexpr (is_mask<T>) {
    return x;
  } else if constexpr (Mixable<T>) {
    return x != 0;
  } else {
    return static_cast<bool>(x);
  }
}

/// Numbers that stand for conditions, such as a View's bools.
template <class A, class B>
concept WithNumber = Mixable<A, B> && ((Varying<A> && !is_mask<A>) || (Varying<B> && !is_mask<B>));

template <class A, class B>
  requires WithNumber<A, B>
LOCKSTEP_INLINE auto operator&&(A a, B b) {
  return as_condition(a) && as_condition(b);
}
template <class A, class B>
  requires WithNumber<A, B>
LOCKSTEP_INLINE auto operator||(A a, B b) {
  return as_condition(a) || as_condition(b);
}

}  // namespace lockstep::detail
