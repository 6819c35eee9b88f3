#pragma once

// A plain kernel is what a careful programmer would write without Lockstep. It has
//   template <class Real> void operator()(const Real* in, Real* out, Index element) const;
// In double it is the peer of the strategies, and in long double it can be their oracle.

#include <cmath>
#include <limits>

#include "flow/problem.hpp"
#include "support/types.hpp"

namespace lockstep::perf {

template <int Inputs, int Outputs, bool FirstIsInt = false>
struct PlainKernel {
  static constexpr int inputs = Inputs;
  static constexpr int outputs = Outputs;
  static constexpr bool first_input_is_int = FirstIsInt;
};

template <class Real>
inline constexpr Real epsilon_of = std::numeric_limits<Real>::epsilon();

/// Newton's method may stop after a relative step of this size.
template <class Real>
inline constexpr Real small_step = sizeof(Real) == 8 ? 1e-8 : 1e-11;

template <class Real>
LOCKSTEP_INLINE Real smaller(Real a, Real b) {
  return b < a ? b : a;
}
template <class Real>
LOCKSTEP_INLINE Real larger(Real a, Real b) {
  return a < b ? b : a;
}

/// A problem with the shape of its plain kernel.
template <class Plain>
FlowProblem problem_like(const char* name) {
  FlowProblem problem;
  problem.name = name;
  problem.inputs = Plain::inputs;
  problem.outputs = Plain::outputs;
  problem.first_input_is_int = Plain::first_input_is_int;
  return problem;
}

}  // namespace lockstep::perf
