#pragma once

#include <lockstep/kernels/detail/gas_waves.hpp>
#include <lockstep/kernels/detail/precision.hpp>

namespace lockstep::kernels {

/// The state between the two outer waves of a Riemann problem.
template <class Real>
struct StarState {
  Real p, u, rho_left, rho_right;
  Like<Real, bool> converged;
};

/// The exact Riemann solver for an ideal gas.
///
/// It takes density, velocity and pressure on the left, then on the right. Densities and pressures
/// must be positive. If the gases part into a vacuum, p and both densities are 0, and u is the
/// speed of the vacuum's middle.
class ExactRiemann {
 public:
  KOKKOS_FUNCTION explicit ExactRiemann(double gamma = 1.4) : gas_{gamma} {}

  template <class Flow, class Real>
  KOKKOS_FUNCTION StarState<Real> operator()(Flow flow, Real rho_l, Real u_l, Real p_l, Real rho_r,
                                             Real u_r, Real p_r) const {
    const auto left_is_low = p_l < p_r;
    const auto ahead = [&](auto is_left) {
      return gas_.ahead(flow.select(is_left, rho_l, rho_r), flow.select(is_left, p_l, p_r));
    };
    const Problem<Real> q = pose(ahead(left_is_low), ahead(!left_is_low), u_r - u_l);
    const Star<Real> star = flow.branch(
        q.gap_at_low >= 0, [&](auto f) { return two_rarefactions(f, q); },
        [&](auto f) { return with_shock(f, q); });

    // Each side gives the velocity, and the one with the smaller terms gives it better.
    const auto from_side = [&](auto is_left, Real jump) {
      return flow.select(is_left, u_l - jump, u_r + jump);
    };
    const Real from_low = from_side(left_is_low, star.low.jump);
    const Real from_high = from_side(!left_is_low, star.high.jump);
    const Real of_low = lockstep::abs(star.low.jump) + star.low.slope;
    const Real of_high = lockstep::abs(star.high.jump) + star.high.slope;
    const Real inverse = 1 / (of_low + of_high);
    const Real u = flow.select(star.is_vacuum, Real(0.5) * from_low + Real(0.5) * from_high,
                               of_high * inverse * from_low + of_low * inverse * from_high);

    return {star.p, u, flow.select(left_is_low, star.rho_low, star.rho_high),
            flow.select(left_is_low, star.rho_high, star.rho_low),
            star.converged && detail::are_finite(star.p, u, star.rho_low, star.rho_high)};
  }

 private:
  static constexpr int most_iterations = 50;

  /// With its sides in the order of their pressures, a problem has three cases and not four. The
  /// gap is what the two waves leave of the parting speed. It rises with the star pressure and is
  /// zero at the solution, so its values at the two given pressures tell the kinds of wave.
  template <class Real>
  struct Problem {
    detail::GasAhead<Real> low, high;
    Real parting;
    Real gap_at_low;
    Real inverse_root_high;
    // If both waves were rarefactions, there would be a closed form:
    Real root_p;
    Real c_low, c_high;
  };
  template <class Real>
  struct Star {
    Real p;
    detail::Wave<Real> low, high;
    Real rho_low, rho_high;
    Like<Real, bool> is_vacuum, converged;
  };
  template <class Real>
  struct Iterate {
    Real p;
    detail::Wave<Real> low, high;
  };

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Problem<Real> pose(const detail::GasAhead<Real>& low,
                                                 const detail::GasAhead<Real>& high,
                                                 Real parting) const {
    const Real inverse_root_high = 1 / high.root_p;
    const Real c_at_low = high.c * lockstep::pow(low.root_p * inverse_root_high, Real(2 * gas_.z));
    const Real spare = low.c + high.c - Real(gas_.gamma * gas_.z) * parting;
    const Real fall = lockstep::max(spare, Real(0)) / (low.c + c_at_low);
    return {low,
            high,
            parting,
            parting + Real(gas_.escape) * (c_at_low - high.c),
            inverse_root_high,
            low.root_p * lockstep::pow(fall, Real(gas_.inverse_z / 2)),
            low.c * fall,
            c_at_low * fall};
  }

  template <class Flow, class Real>
  [[nodiscard]] LOCKSTEP_FLAT Star<Real> two_rarefactions(Flow flow, const Problem<Real>& q) const {
    const auto wave = [&](Real before, Real after) {
      return detail::Wave<Real>{Real(gas_.escape) * (after - before), before};
    };
    const auto density = [&](Real c) { return flow.select(c > 0, gas_.density(q.root_p, c), 0); };
    return {q.root_p * q.root_p,
            wave(q.low.c, q.c_low),
            wave(q.high.c, q.c_high),
            density(q.c_low),
            density(q.c_high),
            q.c_high == 0,
            true};
  }

  /// A shock runs into the low side. Newton's method closes the gap, which is concave, so that only
  /// a step from above can overshoot.
  template <class Flow, class Real>
  [[nodiscard]] LOCKSTEP_FLAT Star<Real> with_shock(Flow flow, const Problem<Real>& q) const {
    const auto two_shocks = q.parting + gas_.shock(q.low, q.high.p).jump < 0;
    const auto strong_shocks = [&](auto) {
      const Real root = q.parting / (q.low.softness + q.high.softness);
      return lockstep::max(q.high.p, q.low.p + root * root);
    };
    // The pressure is about the least of three, whichever wave does most to close the gap.
    const auto least_bound = [&](auto) {
      const Real root = -q.gap_at_low / q.low.softness;
      const Real by_shock_alone = q.low.p + root * (root + Real(1.5) * q.low.root_p);
      return lockstep::min(lockstep::min(q.high.p, by_shock_alone), q.root_p * q.root_p);
    };
    const Iterate<Real> guess{flow.branch(two_shocks, strong_shocks, least_bound), {0, 0}, {0, 0}};

    // Near a vacuum, rounding in the velocities hides the last digits of p.
    const Real noise = 4 * detail::epsilon<Real> * Real(gas_.escape) * q.high.c;
    const auto newton = flow.loop(most_iterations, guess, [&](auto f, Iterate<Real>& s) {
      const detail::Wave<Real> low = gas_.shock(q.low, s.p);
      const detail::Wave<Real> high = f.branch(
          two_shocks, [&](auto) { return gas_.shock(q.high, s.p); },
          [&](auto) {
            return gas_.rarefaction(q.high, lockstep::sqrt(s.p) * q.inverse_root_high);
          });
      const Real gap = q.parting + low.jump + high.jump;
      const Real fall = lockstep::min(gap / (low.slope + high.slope), Real(0.875));
      s = {lockstep::max(s.p - fall * s.p, q.low.p),
           {low.jump - fall * low.slope, low.slope},
           {high.jump - fall * high.slope, high.slope - fall * Real(gas_.z) * high.slope}};
      return lockstep::abs(fall) <= Real(detail::last_newton_step<Real>) ||
             lockstep::abs(gap) <= noise;
    });

    const Iterate<Real>& s = newton.state;
    const Real rho_high = flow.branch(
        two_shocks, [&](auto) { return gas_.shocked_density(q.high, s.p); },
        [&](auto) { return gas_.density(lockstep::sqrt(s.p), Real(gas_.gamma) * s.high.slope); });
    return {s.p,      s.low, s.high,          gas_.shocked_density(q.low, s.p),
            rho_high, false, newton.converged};
  }

  detail::IdealGas gas_;
};

}  // namespace lockstep::kernels
