#pragma once

// The operations that an expression can hold. Each works on plain numbers and on lanes. Costs are
// rough counts of instructions.

#include <cmath>
#include <type_traits>

#include <lockstep/flow/detail/expression.hpp>
#include <lockstep/flow/detail/math/erf.hpp>
#include <lockstep/flow/detail/math/exp.hpp>
#include <lockstep/flow/detail/math/log.hpp>
#include <lockstep/flow/detail/math/pow.hpp>
#include <lockstep/flow/detail/math/tanh.hpp>
#include <lockstep/flow/detail/math/trig.hpp>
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

#define LOCKSTEP_FUNCTION(Name, function, weight)                   \
  struct Name {                                                     \
    static constexpr int cost = weight;                             \
    template <class... Args>                                        \
    LOCKSTEP_FLAT auto operator()(const Args&... args) const {      \
      using Real = std::common_type_t<Args...>;                     \
      if constexpr (!is_lanes<Real>) {                              \
        return std::function(Real(args)...);                        \
      } else if constexpr (Real::width == traced) {                 \
        return Real::of(Term::of(#function, Real(args).values...)); \
      } else {                                                      \
        return math::function(Real(args)...);                       \
      }                                                             \
    }                                                               \
  };
LOCKSTEP_FUNCTION(Exp, exp, 25)
LOCKSTEP_FUNCTION(Log, log, 40)
LOCKSTEP_FUNCTION(Pow, pow, 100)
LOCKSTEP_FUNCTION(Sin, sin, 30)
LOCKSTEP_FUNCTION(Cos, cos, 30)
LOCKSTEP_FUNCTION(Tanh, tanh, 45)
LOCKSTEP_FUNCTION(Erf, erf, 55)
#undef LOCKSTEP_FUNCTION

struct Sqrt {
  static constexpr int cost = 15;
  template <class T>
  LOCKSTEP_FLAT auto operator()(const T& x) const {
    using std::sqrt;
    return sqrt(x);
  }
};

struct Abs {
  static constexpr int cost = 0;
  template <class T>
  LOCKSTEP_FLAT auto operator()(const T& x) const {
    using std::abs;
    return abs(x);
  }
};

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

struct Min {
  static constexpr int cost = 0;
  template <class A, class B>
  LOCKSTEP_FLAT auto operator()(const A& a, const B& b) const {
    return blend(b < a, b, a);
  }
};

struct Max {
  static constexpr int cost = 0;
  template <class A, class B>
  LOCKSTEP_FLAT auto operator()(const A& a, const B& b) const {
    return blend(a < b, b, a);
  }
};

/// A user's function. Nothing is known of it, so it counts as the costliest.
template <class Function>
struct Call {
  static constexpr int cost = 200;
  template <class... Args>
  LOCKSTEP_FLAT auto operator()(const Args&... args) const {
    return Function{}(args...);
  }
};

}  // namespace lockstep::detail
