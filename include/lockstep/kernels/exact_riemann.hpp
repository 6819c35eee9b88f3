#pragma once

#include <lockstep/flow/math.hpp>
#include <lockstep/kernels/detail/precision.hpp>

namespace lockstep::kernels {

/// The state between the two outer waves of a Riemann problem.
template <class Real>
struct StarState {
  Real p, u, rho_left, rho_right;
  Like<Real, bool> converged;
};

/// The exact Riemann solver for an ideal gas, by Newton's method on the star pressure.
///
/// It takes density, velocity and pressure on the left, then on the right. Densities and pressures
/// must be positive. If the gases part into a vacuum, p and both densities are 0, and u is the speed
/// of the vacuum's middle.
class ExactRiemann {
 public:
  KOKKOS_FUNCTION explicit ExactRiemann(double gamma = 1.4)
      : gamma_(gamma),
        inverse_gamma_(1 / gamma),
        z_((gamma - 1) / (2 * gamma)),
        inverse_z_(2 * gamma / (gamma - 1)),
        escape_(2 / (gamma - 1)),
        mu_((gamma - 1) / (gamma + 1)),
        shock_(2 / (gamma + 1)) {}

  template <class Flow, class Real>
  KOKKOS_FUNCTION StarState<Real> operator()(Flow flow, Real rho_l, Real u_l, Real p_l, Real rho_r,
                                             Real u_r, Real p_r) const {
    const Side<Real> left = side(rho_l, p_l);
    const Side<Real> right = side(rho_r, p_r);
    const Real parting = u_r - u_l;
    const Real mean_u = Real(0.5) * (u_l + u_r);

    const auto vacuum = [&](auto) {
      return StarState<Real>{0, mean_u + Real(0.5) * Real(escape_) * (left.c - right.c), 0, 0, true};
    };
    const auto solve = [&](auto outer) {
      const Iterate<Real> start{first_guess(outer, left, right, parting), 0};
      const auto newton = outer.loop(most_iterations, start, [&](auto f, Iterate<Real>& s) {
        const Jump<Real> l = jump(f, left, s.p);
        const Jump<Real> r = jump(f, right, s.p);
        const Real step = (l.u + r.u + parting) / (l.slope + r.slope);
        s.u = mean_u + Real(0.5) * (r.u - l.u - step * (r.slope - l.slope));
        // From above, a step may overshoot past zero. From below, none overshoots.
        s.p = lockstep::max(s.p - step, Real(0.01) * s.p);
        // Near a vacuum, rounding in the velocities hides the last digits of p.
        const Real noise = 8 * detail::epsilon<Real> * Real(escape_) * (left.c + right.c);
        return lockstep::abs(step) <= Real(detail::last_newton_step<Real>) * s.p ||
               lockstep::abs(l.u + r.u + parting) <= noise;
      });
      const Real p = newton.state.p;
      return StarState<Real>{p, newton.state.u, density(outer, left, p), density(outer, right, p),
                             newton.converged};
    };
    return flow.branch(parting >= Real(escape_) * (left.c + right.c), vacuum, solve);
  }

 private:
  static constexpr int most_iterations = 50;

  template <class Real>
  struct Side {
    Real rho, p, c, inverse_p, shock_factor;
  };
  /// The change of velocity across a wave, and its derivative by the star pressure.
  template <class Real>
  struct Jump {
    Real u, slope;
  };
  template <class Real>
  struct Iterate {
    Real p, u;
  };

  template <class Real>
  [[nodiscard]] LOCKSTEP_INLINE Side<Real> side(Real rho, Real p) const {
    const Real volume = 1 / rho;
    return {rho, p, lockstep::sqrt(Real(gamma_) * p * volume), 1 / p, Real(shock_) * volume};
  }

  /// The linearised solution, or that of two like waves where it suggests them.
  template <class Flow, class Real>
  [[nodiscard]] LOCKSTEP_INLINE Real first_guess(Flow flow, const Side<Real>& l, const Side<Real>& r,
                                                 Real parting) const {
    const Real linear =
        Real(0.5) * (l.p + r.p) - Real(0.125) * parting * (l.rho + r.rho) * (l.c + r.c);
    const auto two_rarefactions = [&](auto) {
      const Real spare = l.c + r.c - parting * Real(gamma_) * Real(z_);
      const Real weight = l.c + r.c * lockstep::pow(l.p * r.inverse_p, Real(z_));
      return l.p * lockstep::pow(spare / weight, Real(inverse_z_));
    };
    const auto two_shocks = [&](auto) {
      const Real g_l = lockstep::sqrt(l.shock_factor / (linear + Real(mu_) * l.p));
      const Real g_r = lockstep::sqrt(r.shock_factor / (linear + Real(mu_) * r.p));
      return (g_l * l.p + g_r * r.p - parting) / (g_l + g_r);
    };
    return flow.match(when(linear < lockstep::min(l.p, r.p), two_rarefactions),
                      when(linear > lockstep::max(l.p, r.p), two_shocks),
                      otherwise([&](auto) { return linear; }));
  }

  template <class Flow, class Real>
  [[nodiscard]] LOCKSTEP_INLINE Jump<Real> jump(Flow flow, const Side<Real>& k, Real p) const {
    const auto shock = [](Real inverse_load, Real rise, Real factor) {
      const Real g = lockstep::sqrt(factor * inverse_load);
      return Jump<Real>{rise * g, g * (1 - Real(0.5) * rise * inverse_load)};
    };
    const auto rarefaction = [](Real sound_ratio, Real escape_speed, Real slope_factor) {
      return Jump<Real>{escape_speed * (sound_ratio - 1), slope_factor * sound_ratio};
    };
    const auto star = flow.symbol(p);
    return flow.branch(
        p > k.p,
        [&](auto f) { return f.call(shock, 1 / (star + Real(mu_) * k.p), p - k.p, k.shock_factor); },
        [&](auto f) {
          return f.call(rarefaction, lockstep::pow(star * k.inverse_p, Real(z_)),
                        Real(escape_) * k.c, Real(inverse_gamma_) * k.c / star);
        });
  }

  template <class Flow, class Real>
  [[nodiscard]] LOCKSTEP_INLINE Real density(Flow flow, const Side<Real>& k, Real p) const {
    const Real ratio = p * k.inverse_p;
    return k.rho * flow.branch(
                       p > k.p, [&](auto) { return (ratio + Real(mu_)) / (Real(mu_) * ratio + 1); },
                       [&](auto) { return lockstep::pow(ratio, Real(inverse_gamma_)); });
  }

  double gamma_, inverse_gamma_;
  double z_, inverse_z_;  ///< sound speed goes as p^z in a rarefaction
  double escape_;         ///< the speed of a gas's front into a vacuum, in sound speeds
  double mu_;             ///< the least ratio of volumes across a shock
  double shock_;
};

}  // namespace lockstep::kernels
