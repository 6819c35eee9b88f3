#pragma once

#include "flow/plain.hpp"

namespace lockstep::perf {

/// The method of kernels::ExactRiemann.
struct PlainRiemann : PlainKernel<6, 5> {
  double gamma = 1.4;
  double inverse_gamma = 1 / gamma;
  double z = (gamma - 1) / (2 * gamma);
  double inverse_z = 2 * gamma / (gamma - 1);
  double escape = 2 / (gamma - 1);
  double mu = (gamma - 1) / (gamma + 1);

  template <class Real>
  struct Side {
    Real rho, p, c, shock_factor;
    Real jump = 0, star_rho = 0;
  };

  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    const bool left_is_low = in[2] < in[5];
    Side<Real> low = side(left_is_low ? in[0] : in[3], left_is_low ? in[2] : in[5]);
    Side<Real> high = side(left_is_low ? in[3] : in[0], left_is_low ? in[5] : in[2]);
    bool converged = true;
    out[0] = solve(low, high, in[4] - in[1], converged);
    out[1] = (in[1] + in[4] + (left_is_low ? high.jump - low.jump : low.jump - high.jump)) / 2;
    out[2] = left_is_low ? low.star_rho : high.star_rho;
    out[3] = left_is_low ? high.star_rho : low.star_rho;
    out[4] = converged && low.c + high.c > 0;
  }

  template <class Real>
  LOCKSTEP_INLINE Real solve(Side<Real>& low, Side<Real>& high, Real parting,
                             bool& converged) const {
    const Real inverse_high = 1 / high.p;
    const Real sound_ratio = std::pow(low.p * inverse_high, Real(z));
    const Real gap_at_low = parting + escape * high.c * (sound_ratio - 1);
    if (gap_at_low >= 0) {
      const Real fall =
          larger<Real>(low.c + high.c - gamma * z * parting, 0) / (low.c + high.c * sound_ratio);
      const Real p = low.p * std::pow(fall, Real(inverse_z));
      expand(low, p, low.c * fall);
      expand(high, p, high.c * sound_ratio * fall);
      return p;
    }

    Real slope = 0;
    const Real gap_at_high = parting + shock(low, high.p, slope);
    const bool two_shocks = gap_at_high < 0;
    Real p = 0;
    if (two_shocks) {
      const Real softness = std::sqrt(low.shock_factor) + std::sqrt(high.shock_factor);
      p = larger(high.p, low.p + parting * parting / (softness * softness));
    } else {
      p = low.p + (high.p - low.p) * gap_at_low / (gap_at_low - gap_at_high);
    }

    // One loop for both cases keeps a warp together.
    converged = false;
    for (int iteration = 0; iteration < 50 && !converged; ++iteration) {
      Real high_slope = 0;
      low.jump = shock(low, p, slope);
      if (two_shocks) {
        high.jump = shock(high, p, high_slope);
      } else {
        const Real c = high.c * std::pow(p * inverse_high, Real(z));
        high.jump = escape * (c - high.c);
        high_slope = inverse_gamma * c / p;
      }
      const Real gap = parting + low.jump + high.jump;
      const Real step = gap / (slope + high_slope);
      p = larger(p - step, low.p);
      low.jump -= step * slope;
      high.jump -= step * high_slope;
      converged = std::abs(step) <= small_step<Real> * p ||
                  std::abs(gap) <= 4 * epsilon_of<Real> * escape * high.c;
    }
    low.star_rho = shocked(low, p);
    if (two_shocks) high.star_rho = shocked(high, p);
    if (!two_shocks) expand(high, p, high.c + gamma * z * high.jump);
    return p;
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_INLINE Side<Real> side(Real rho, Real p) const {
    const Real volume = 1 / rho;
    return {rho, p, std::sqrt(gamma * p * volume), (1 - mu) * volume};
  }

  template <class Real>
  LOCKSTEP_INLINE Real shock(const Side<Real>& k, Real p, Real& slope) const {
    const Real inverse_load = 1 / (p + mu * k.p);
    const Real g = std::sqrt(k.shock_factor * inverse_load);
    slope = g * (1 - 0.5 * (p - k.p) * inverse_load);
    return (p - k.p) * g;
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_INLINE Real shocked(const Side<Real>& k, Real p) const {
    return k.rho * (p + mu * k.p) / (mu * p + k.p);
  }

  template <class Real>
  LOCKSTEP_INLINE void expand(Side<Real>& k, Real p, Real c) const {
    k.jump = escape * (c - k.c);
    k.star_rho = p > 0 ? gamma * p / (c * c) : 0;
  }
};

}  // namespace lockstep::perf
