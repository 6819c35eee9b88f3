#pragma once

// Arithmetic that is written down but not yet done. An expression's type is its shape, and its
// value holds only the operands, so merge.hpp can compare and rewrite arms at compile time.

#include <cstddef>
#include <type_traits>
#include <utility>

#include <lockstep/core/detail/tuple.hpp>
#include <lockstep/flow/detail/blend.hpp>

namespace lockstep::detail {

template <class T>
struct Leaf {
  using Value = T;
  T value;

  LOCKSTEP_FLAT operator Value() const { return value; }
};

/// Op is an empty functor with a `cost`, which is 0 unless sharing it is worth a selection.
template <class Op, class... Operands>
struct Node {
  using Value = decltype(Op{}(std::declval<typename Operands::Value>()...));
  Tuple<Operands...> operands;

  LOCKSTEP_FLAT operator Value() const {
    return operands.unpack(
        [](const Operands&... each) { return Op{}(each.operator typename Operands::Value()...); });
  }
};

template <class Op, class... Operands>
LOCKSTEP_FLAT auto node(const Operands&... operands) {
  return Node<Op, Operands...>{tuple_of(operands...)};
}

template <class T>
inline constexpr bool is_expression = false;
template <class T>
inline constexpr bool is_expression<Leaf<T>> = true;
template <class Op, class... Operands>
inline constexpr bool is_expression<Node<Op, Operands...>> = true;

/// It also turns an index or a View's entry into the value that it stands for.
template <class T>
LOCKSTEP_FLAT auto expression_value(const T& x) {
  if constexpr (is_expression<T>) {
    return x.operator typename T::Value();
  } else if constexpr (requires { typename T::StandsFor; }) {
    return typename T::StandsFor(x);
  } else {
    return x;
  }
}

template <class T>
LOCKSTEP_FLAT auto as_expression(const T& x) {
  if constexpr (is_expression<T>) {
    return x;
  } else {
    return Leaf<decltype(expression_value(x))>{x};
  }
}

/// Op of the operands: an expression if one of them is, and otherwise its value.
template <class Op, class... Operands>
LOCKSTEP_FLAT auto operate(const Operands&... operands) {
  if constexpr ((is_expression<Operands> || ...)) {
    // Constants take the result's type, so that 2 * x and a * x have one shape.
    using Value = decltype(Op{}(expression_value(operands)...));
    return node<Op>(as_expression(
        std::conditional_t<std::is_arithmetic_v<Operands>, Value, Operands>(operands))...);
  } else {
    return Op{}(operands...);
  }
}

/// Two expressions of one shape become one, on selected operands.
template <class Condition, class A, class B>
LOCKSTEP_FLAT auto blend(Condition condition, const Leaf<A>& a, const Leaf<B>& b) {
  return as_expression(blend(condition, a.value, b.value));
}
template <class Condition, class Op, class... A, class... B>
LOCKSTEP_FLAT auto blend(Condition condition, const Node<Op, A...>& a, const Node<Op, B...>& b) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return node<Op>(blend(condition, item<I>(a.operands), item<I>(b.operands))...);
  }(std::index_sequence_for<A...>{});
}

}  // namespace lockstep::detail
