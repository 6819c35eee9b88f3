#pragma once

#include <lockstep/flow/math.hpp>
#include <lockstep/kernels/detail/precision.hpp>

namespace lockstep::kernels {

template <class Real>
struct Root {
  Real x;
  Like<Real, bool> converged;
};

/// Newton's method inside a bracket. It bisects when a step would leave the bracket or shrinks too
/// slowly, so it converges for any function that changes sign.
///
/// It takes the bracket's two ends, and then any parameters. function(flow, x, parameters...) returns
/// the value and the derivative as a Kokkos::Array. Without a change of sign, x is NaN.
template <class Function>
struct SafeguardedNewton {
  Function function;
  double tolerance;  ///< it stops at a step this small, or at one of a few units of rounding
  int most_iterations = 100;

  template <class Flow, class Real, class... Parameters>
  KOKKOS_FUNCTION Root<Real> operator()(Flow flow, Real a, Real b, Parameters... parameters) const {
    const auto at = [&, arguments = detail::tuple_of(parameters...)](auto f, Real x) {
      return arguments.unpack([&](const auto&... each) { return function(f, x, each...); });
    };
    const Real at_a = at(flow, a)[0];
    const Real at_b = at(flow, b)[0];
    const auto rises = at_a <= 0 && at_b >= 0;

    const auto search = [&](auto outer) {
      const Real width = lockstep::abs(b - a);
      const Real start = flow.select(at_a == 0, a, flow.select(at_b == 0, b, middle(a, b)));
      const Search<Real> bracket{start, flow.select(rises, a, b), flow.select(rises, b, a), width, width};
      const auto found = outer.loop(most_iterations, bracket, [&](auto f, Search<Real>& s) {
        const auto value = at(f, s.x);
        return advance(f, s, Real(value[0]), Real(value[1]));
      });
      return Root<Real>{found.state.x, found.converged};
    };
    return flow.branch(rises || (at_a >= 0 && at_b <= 0), search,
                       [](auto) { return Root<Real>{detail::not_a_number<Real>, false}; });
  }

 private:
  template <class Real>
  struct Search {
    Real x;
    Real below, above;  ///< where the function is below and above zero
    Real step, step_before;
  };

  template <class Real>
  LOCKSTEP_INLINE static Real middle(Real a, Real b) {
    return Real(0.5) * a + Real(0.5) * b;
  }

  /// Takes one step, and says whether it was the last.
  template <class Flow, class Real>
  LOCKSTEP_INLINE auto advance(Flow flow, Search<Real>& s, Real value, Real slope) const {
    s.below = flow.select(value < 0, s.x, s.below);
    s.above = flow.select(value > 0, s.x, s.above);
    const Real newton = s.x - flow.select(value == 0, 0, value / slope);
    const auto is_safe = newton >= lockstep::min(s.below, s.above) &&
                         newton <= lockstep::max(s.below, s.above) &&
                         2 * lockstep::abs(newton - s.x) <= s.step_before;
    const Real next = flow.select(is_safe, newton, middle(s.below, s.above));
    s.step_before = s.step;
    s.step = lockstep::abs(next - s.x);
    s.x = next;
    const auto is_number = value <= 0 || value > 0;
    return is_number && s.step <= Real(tolerance) + 4 * detail::epsilon<Real> * lockstep::abs(next);
  }
};

template <class Function, class... Settings>
SafeguardedNewton(Function, Settings...) -> SafeguardedNewton<Function>;

}  // namespace lockstep::kernels
