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
/// It takes the bracket's two ends, and then any parameters. The function and its derivative are
/// kernels of x and those parameters. Without a change of sign, or if the search meets a value
/// that is NaN, x is NaN.
template <class Function, class Derivative>
struct SafeguardedNewton {
  Function function;
  Derivative derivative;
  double tolerance;  ///< of the root, which may also be off by a few units of rounding
  int most_iterations = 100;

  template <class Flow, class Real, class... Parameters>
  KOKKOS_FUNCTION Root<Real> operator()(Flow flow, Real a, Real b, Parameters... parameters) const {
    const auto arguments = detail::tuple_of(parameters...);
    const auto at = [&](const auto& kernel, auto f, Real x) -> Real {
      return arguments.unpack([&](const auto&... each) { return kernel(f, x, each...); });
    };
    const Real at_a = at(function, flow, a);
    const Real at_b = at(function, flow, b);
    const auto rises = at_a <= 0 && at_b >= 0;

    const auto search = [&](auto outer) {
      const Real width = lockstep::abs(b - a);
      const Real start = flow.select(at_a == 0, a, flow.select(at_b == 0, b, middle(a, b)));
      const Search<Real> bracket{start, flow.select(rises, a, b), flow.select(rises, b, a), width,
                                 width};
      const auto found = outer.loop(most_iterations, bracket, [&](auto f, Search<Real>& s) {
        return advance(f, s, at(function, f, s.x), at(derivative, f, s.x));
      });
      return Root<Real>{found.state.x, found.converged && detail::are_finite(found.state.x)};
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
  LOCKSTEP_FLAT static Real middle(Real a, Real b) {
    return Real(0.5) * a + Real(0.5) * b;
  }

  /// Takes one step, and says whether it was the last.
  template <class Flow, class Real>
  LOCKSTEP_FLAT auto advance(Flow flow, Search<Real>& s, Real value, Real slope) const {
    s.below = flow.select(value < 0, s.x, s.below);
    s.above = flow.select(value > 0, s.x, s.above);
    const Real newton = flow.branch(
        value == 0, [&](auto) { return s.x; }, [&](auto) { return s.x - value / slope; });
    const Real centre = middle(s.below, s.above);
    const auto is_inside =
        newton >= lockstep::min(s.below, s.above) && newton <= lockstep::max(s.below, s.above);
    const Real resolution = Real(tolerance) + 4 * detail::epsilon<Real> * lockstep::abs(s.x);
    const auto is_done = value == 0 || lockstep::abs(centre - s.x) <= resolution;

    // A small step proves nothing, as the slope may be huge. One of the resolution's size either
    // crosses the root, which closes the bracket, or soon leads to bisection.
    const Real nudged = s.x + flow.select(centre > s.x, resolution, -resolution);
    const Real wanted =
        flow.select(is_done || lockstep::abs(newton - s.x) > resolution, newton, nudged);
    const auto is_shrinking = is_done || 2 * lockstep::abs(newton - s.x) < s.step_before;
    const Real next = flow.select(is_inside && is_shrinking, wanted, centre);
    s.step_before = s.step;
    s.step = lockstep::abs(flow.select(is_inside && is_shrinking, newton, centre) - s.x);
    const auto is_number = value == value;  // NOLINT(misc-redundant-expression)
    s.x = flow.select(is_number, next, value);
    return is_done || !is_number;
  }
};

template <class Function, class Derivative, class... Settings>
SafeguardedNewton(Function, Derivative, Settings...) -> SafeguardedNewton<Function, Derivative>;

}  // namespace lockstep::kernels
