#pragma once

// Functions of one number: a table, a root, and activations.

#include <numbers>

#include "flow/plain.hpp"

namespace lockstep::perf {

/// Cubic pieces of a cooling curve, between knots that crowd at its low end.
struct Spline {
  static constexpr int pieces = 100;
  static constexpr int terms = 4;

  std::vector<double> knots;
  std::vector<double> coefficients;  ///< `terms` for each piece

  Spline();
};

struct PlainTable : PlainKernel<1, 1> {
  const double* knots;
  const double* coefficients;
  int pieces = Spline::pieces;
  int terms = Spline::terms;

  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    const Real x = smaller<Real>(larger<Real>(in[0], knots[0]), knots[pieces]);
    int low = 0;
    int high = pieces;
    while (high - low > 1) {
      const int middle = (low + high) / 2;
      if (knots[middle] <= x) {
        low = middle;
      } else {
        high = middle;
      }
    }
    out[0] = 0;
    for (int term = terms; term-- > 0;) {
      out[0] = out[0] * (x - knots[low]) + coefficients[low * terms + term];
    }
  }
};

/// Kepler's equation E - e sin E = M, from a bracket, e and M.
struct PlainKepler : PlainKernel<4, 2> {
  double tolerance = 1e-13;

  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    const auto residual = [&](Real x) { return x - in[2] * std::sin(x) - in[3]; };
    const Real at_a = residual(in[0]);
    const Real at_b = residual(in[1]);
    const bool rises = at_a <= 0 && at_b >= 0;
    out[0] = NAN;
    out[1] = 0;
    if (!rises && !(at_a >= 0 && at_b <= 0)) return;

    Real below = rises ? in[0] : in[1];
    Real above = rises ? in[1] : in[0];
    Real x = at_a == 0 ? in[0] : at_b == 0 ? in[1] : (in[0] + in[1]) / 2;
    Real step = std::abs(in[1] - in[0]);
    Real step_before = step;
    for (int iteration = 0; iteration < 100 && out[1] == 0; ++iteration) {
      const Real value = residual(x);
      const Real slope = 1 - in[2] * std::cos(x);
      if (value < 0) below = x;
      if (value > 0) above = x;
      const Real centre = (below + above) / 2;
      const Real resolution = tolerance + 4 * epsilon_of<Real> * std::abs(x);
      const bool is_done = value == 0 || std::abs(centre - x) <= resolution;
      const Real newton = value == 0 ? x : x - value / slope;
      const bool is_safe = newton >= smaller(below, above) && newton <= larger(below, above) &&
                           (is_done || 2 * std::abs(newton - x) < step_before);
      step_before = step;
      step = std::abs((is_safe ? newton : centre) - x);
      if (!is_safe) {
        x = centre;
      } else if (is_done || step > resolution) {
        x = newton;
      } else {
        x += centre > x ? resolution : -resolution;
      }
      out[1] = is_done;
    }
    out[0] = x;
  }
};

/// A layer in which each neuron names its own function, in the order of Activation::Kind.
struct PlainActivation : PlainKernel<2, 1, true> {
  static constexpr int kinds = 9;

  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    out[0] = activate(static_cast<int>(in[0]), in[1]);
  }

  template <class Real>
  LOCKSTEP_INLINE static Real activate(int kind, Real x) {
    const auto softplus = [&] { return larger<Real>(x, 0) + std::log(1 + std::exp(-std::abs(x))); };
    // clang-format off
    switch (kind) {
      case 0: return larger<Real>(x, 0);
      case 1: return x > 0 ? x : 0.01 * x;
      case 2: return x > 0 ? x : std::exp(x) - 1;
      case 3: return 1 / (1 + std::exp(-x));
      case 4: return std::tanh(x);
      case 5: return x / (1 + std::exp(-x));
      case 6: return softplus();
      case 7: return x * std::tanh(softplus());
      case 8: return 0.5 * x * (1 + std::erf(x * (std::numbers::sqrt2_v<Real> / 2)));
      default: return NAN;
    }
    // clang-format on
  }
};

FlowRun prepare_table(const FlowMemory& memory);
FlowRun prepare_kepler(const FlowMemory& memory);
FlowRun prepare_activation(const FlowMemory& memory);

std::vector<FlowProblem> function_problems();

}  // namespace lockstep::perf
