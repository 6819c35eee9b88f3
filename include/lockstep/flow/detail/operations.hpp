#pragma once

// The operations that an expression can hold. Each works on plain numbers and on lanes. Costs are
// rough counts of instructions.

#include <type_traits>

#include <lockstep/flow/detail/expression.hpp>
#include <lockstep/flow/detail/term.hpp>

namespace lockstep::detail {

#define LOCKSTEP_OPERATOR(Name, sign, weight)                     \
  struct Name {                                                   \
    static constexpr int cost = weight;                           \
    template <class A, class B>                                   \
    LOCKSTEP_FLAT auto operator()(const A& a, const B& b) const { \
      return a sign b;                                            \
    }                                                             \
  };                                                              \
  template <class A, class B>                                     \
    requires is_expression<A> || is_expression<B>                 \
  LOCKSTEP_FLAT auto operator sign(const A& a, const B& b) {      \
    return operate<Name>(a, b);                                   \
  }
LOCKSTEP_OPERATOR(Add, +, 0)
LOCKSTEP_OPERATOR(Subtract, -, 0)
LOCKSTEP_OPERATOR(Multiply, *, 0)
LOCKSTEP_OPERATOR(Divide, /, 15)
#undef LOCKSTEP_OPERATOR

struct Negate {
  static constexpr int cost = 0;
  template <class T>
  LOCKSTEP_FLAT auto operator()(const T& x) const {
    return -x;
  }
};
template <class T>
  requires is_expression<T>
LOCKSTEP_FLAT auto operator-(const T& x) {
  return operate<Negate>(x);
}

/// A user's function. Nothing is known of it, so it counts as the costliest.
template <class Function>
struct Call {
  static constexpr int cost = 200;
  template <class... Args>
  LOCKSTEP_FLAT auto operator()(const Args&... args) const {
    return Function{}(args...);
  }
};

template <class Tree>
inline constexpr bool calls_user = false;
template <class Op, class... Operands>
inline constexpr bool calls_user<Node<Op, Operands...>> = (calls_user<Operands> || ...);
template <class Function, class... Operands>
inline constexpr bool calls_user<Node<Call<Function>, Operands...>> = true;

}  // namespace lockstep::detail
