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
    const Problem<Real> q{ahead(left_is_low), ahead(!left_is_low), u_r - u_l};

    // The gap is what the two waves leave of the parting speed. It rises with the star pressure and
    // is zero at the solution, so its values at the two given pressures tell the kinds of wave.
    const Real sound_ratio = lockstep::pow(q.low.p * (1 / q.high.p), Real(gas_.z));
    const Real gap_at_low = q.parting + Real(gas_.escape) * q.high.c * (sound_ratio - 1);

    const Star<Real> star = flow.branch(
        gap_at_low >= 0, [&](auto f) { return two_rarefactions(f, q, sound_ratio); },
        [&](auto f) { return with_shock(f, q, gap_at_low); });

    return {star.p, Real(0.5) * (u_l + u_r + flow.select(left_is_low, star.drift, -star.drift)),
            flow.select(left_is_low, star.rho_low, star.rho_high),
            flow.select(left_is_low, star.rho_high, star.rho_low),
            star.converged && q.low.c + q.high.c > 0};
  }

 private:
  static constexpr int most_iterations = 50;

  /// With its sides in the order of their pressures, a problem has three cases and not four.
  template <class Real>
  struct Problem {
    detail::GasAhead<Real> low, high;
    Real parting;
  };
  template <class Real>
  struct Star {
    Real p;
    Real drift;  ///< the high side's jump less the low side's
    Real rho_low, rho_high;
    Like<Real, bool> converged;
  };
  template <class Real>
  struct Iterate {
    Real p, low_jump, high_jump;
  };

  /// This case has a closed form.
  template <class Flow, class Real>
  [[nodiscard]] LOCKSTEP_FLAT Star<Real> two_rarefactions(Flow flow, const Problem<Real>& q,
                                                          Real sound_ratio) const {
    const Real spare = q.low.c + q.high.c - Real(gas_.gamma) * Real(gas_.z) * q.parting;
    const Real fall = lockstep::max(spare, Real(0)) / (q.low.c + q.high.c * sound_ratio);
    const Real p = q.low.p * lockstep::pow(fall, Real(gas_.inverse_z));
    const Real c_low = q.low.c * fall;
    const Real c_high = q.high.c * sound_ratio * fall;
    const auto density = [&](Real c) { return flow.select(p > 0, gas_.density(p, c), 0); };
    return {p, Real(gas_.escape) * (c_high - q.high.c - (c_low - q.low.c)), density(c_low),
            density(c_high), true};
  }

  /// A shock runs into the low side. Newton's method closes the gap, which is concave, so that only
  /// a step from above can overshoot.
  template <class Flow, class Real>
  [[nodiscard]] LOCKSTEP_FLAT Star<Real> with_shock(Flow flow, const Problem<Real>& q,
                                                    Real gap_at_low) const {
    const Real gap_at_high = q.parting + gas_.shock(q.low, q.high.p).jump;
    const auto two_shocks = gap_at_high < 0;
    const auto strong_shocks = [&](auto) {
      const Real softness =
          lockstep::sqrt(q.low.shock_factor) + lockstep::sqrt(q.high.shock_factor);
      return lockstep::max(q.high.p, q.low.p + q.parting * q.parting / (softness * softness));
    };
    const auto secant = [&](auto) {
      return q.low.p + (q.high.p - q.low.p) * gap_at_low / (gap_at_low - gap_at_high);
    };
    const Iterate<Real> guess{flow.branch(two_shocks, strong_shocks, secant), 0, 0};

    // Near a vacuum, rounding in the velocities hides the last digits of p.
    const Real noise = 4 * detail::epsilon<Real> * Real(gas_.escape) * q.high.c;
    const Real inverse_high = 1 / q.high.p;
    const auto newton = flow.loop(most_iterations, guess, [&](auto f, Iterate<Real>& s) {
      const detail::Wave<Real> low = gas_.shock(q.low, s.p);
      const detail::Wave<Real> high = f.branch(
          two_shocks, [&](auto) { return gas_.shock(q.high, s.p); },
          [&](auto) { return gas_.rarefaction(q.high, s.p, s.p * inverse_high); });
      const Real gap = q.parting + low.jump + high.jump;
      const Real step = gap / (low.slope + high.slope);
      s = {lockstep::max(s.p - step, q.low.p), low.jump - step * low.slope,
           high.jump - step * high.slope};
      return lockstep::abs(step) <= Real(detail::last_newton_step<Real>) * s.p ||
             lockstep::abs(gap) <= noise;
    });

    const Iterate<Real>& s = newton.state;
    const Real rho_high = flow.branch(
        two_shocks, [&](auto) { return gas_.shocked_density(q.high, s.p); },
        [&](auto) {
          return gas_.density(s.p, q.high.c + Real(gas_.gamma) * Real(gas_.z) * s.high_jump);
        });
    return {s.p, s.high_jump - s.low_jump, gas_.shocked_density(q.low, s.p), rho_high,
            newton.converged};
  }

  detail::IdealGas gas_;
};

}  // namespace lockstep::kernels
