#pragma once

// Choosing between two finished values.

#include <cstddef>
#include <type_traits>

#include <lockstep/flow/detail/members.hpp>

namespace lockstep::detail {

/// A condition that chooses by arithmetic: p * a + (1 - p) * b.
template <class Condition>
struct Weight {
  Condition condition;
};

/// The type of a choice between A and B.
template <class Condition, class A, class B>
struct Choice {
  static_assert(std::is_same_v<A, B>,
                "lockstep: a choice must be between numbers, between Kokkos::Arrays of one length, "
                "or between structs of one type");
  using type = A;
};
template <class Condition, class A, class B>
using ChoiceOf = typename Choice<Condition, A, B>::type;

template <class Condition, class A, class B, std::size_t N>
struct Choice<Condition, Kokkos::Array<A, N>, Kokkos::Array<B, N>> {
  using type = Kokkos::Array<ChoiceOf<Condition, A, B>, N>;
};

template <class Condition, class A, class B>
  requires is_number<A> && is_number<B>
struct Choice<Condition, A, B> {
  static auto decide() {
    if constexpr (is_mask<A> || is_mask<B>) {
      return std::conditional_t<is_mask<A>, A, B>{};
    } else if constexpr (is_lanes<A> || is_lanes<B>) {
      return Common<A, B>{};
    } else {
      return Like<Condition, std::common_type_t<A, B>>{};
    }
  }
  using type = decltype(decide());
};

template <class Number, class Condition>
LOCKSTEP_FLAT Number blend_numbers(Condition condition, Number a, Number b) {
  if constexpr (std::is_integral_v<Condition>) {
    if constexpr (LOCKSTEP_GPU_PASS && std::is_floating_point_v<Number>) {
      return pick(condition, a, b);
    } else {
      return condition ? a : b;
    }
  } else if constexpr (is_mask<Number>) {
    return (condition && a) || (!condition && b);
  } else {
    static_assert(is_lanes<Number>,
                  "lockstep: a struct's members and a loop's state must be of the kernel's number "
                  "types, such as Real or lockstep::Like<Real, int>");
    return Number::blend(condition, a, b);
  }
}

template <class Number, class Condition>
LOCKSTEP_FLAT Number blend_numbers(Weight<Condition> weight, Number a, Number b) {
  if constexpr (is_lanes<Number> && is_mask<Condition>) {
    const Number p(weight.condition);
    return p * a + (1 - p) * b;
  } else {
    return blend_numbers(weight.condition, a, b);
  }
}

template <class Condition>
LOCKSTEP_FLAT Condition bare_condition(Weight<Condition> weight) {
  return weight.condition;
}
template <class Condition>
LOCKSTEP_FLAT Condition bare_condition(Condition condition) {
  return condition;
}

/// A value as the type that a choice has given it.
template <class To, class From>
LOCKSTEP_FLAT To widen(const From& from) {
  if constexpr (std::is_same_v<To, From> || is_number<To>) {
    return To(from);
  } else {
    To to;
    for_each_number([]<class Number>(auto, Number& out, auto in) { overwrite(out, in); }, to, from);
    return to;
  }
}

template <class Condition, class A, class B>
LOCKSTEP_FLAT auto blend(Condition condition, const A& a, const B& b) {
  using Result = ChoiceOf<decltype(bare_condition(condition)), A, B>;
  if constexpr (is_number<Result>) {
    return blend_numbers<Result>(condition, Result(a), Result(b));
  } else {
    Result result{};
    const auto choose = [&]<class Number>(auto, Number& out, auto if_true, auto if_false) {
      overwrite(out, blend_numbers<Number>(condition, Number(if_true), Number(if_false)));
    };
    for_each_number(choose, result, a, b);
    return result;
  }
}

}  // namespace lockstep::detail
