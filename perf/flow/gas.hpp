#pragma once

// Gas dynamics: the limiters and the Riemann solvers.

#include <cstdint>

#include "flow/plain.hpp"

namespace lockstep::perf {

enum class Limiter : std::uint8_t { minmod, van_leer, monotonized_central, superbee };

template <Limiter Kind>
struct PlainLimiter : PlainKernel<2, 1> {
  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    if (in[0] > 0 && in[1] > 0) {
      out[0] = limit(in[0], in[1]);
    } else if (in[0] < 0 && in[1] < 0) {
      out[0] = -limit(-in[0], -in[1]);
    } else {
      out[0] = 0;
    }
  }

  template <class Real>
  LOCKSTEP_INLINE static Real limit(Real a, Real b) {
    const Real least = smaller(a, b);
    if (Kind == Limiter::minmod) return least;
    if (Kind == Limiter::van_leer) return least / (0.5 + 0.5 * (least / larger(a, b)));
    return smaller(2 * least, Kind == Limiter::superbee ? larger(a, b) : 0.5 * a + 0.5 * b);
  }
};

struct PlainHllc : PlainKernel<10, 5> {
  double gamma = 1.4;
  double heat = 1 / (gamma - 1);

  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    const Real* l = in;
    const Real* r = in + 5;
    const Real c_l = std::sqrt(gamma * l[4] / l[0]);
    const Real c_r = std::sqrt(gamma * r[4] / r[0]);
    const Real s_l = smaller(l[1] - c_l, r[1] - c_r);
    const Real s_r = larger(l[1] + c_l, r[1] + c_r);
    if (s_l >= 0) return flux(l[0], l[1], l, l[4], energy(l), out);
    if (s_r <= 0) return flux(r[0], r[1], r, r[4], energy(r), out);

    const Real swept_l = l[0] * (s_l - l[1]);
    const Real swept_r = r[0] * (s_r - r[1]);
    const Real s_star = (r[4] - l[4] + swept_l * l[1] - swept_r * r[1]) / (swept_l - swept_r);
    const Real p_star = l[4] + swept_l * (s_star - l[1]);
    if (s_star >= 0) return star_flux(l, s_l, s_star, p_star, out);
    star_flux(r, s_r, s_star, p_star, out);
  }

  template <class Real>
  LOCKSTEP_INLINE Real energy(const Real* q) const {
    return q[4] * heat + 0.5 * q[0] * (q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  }

  template <class Real>
  LOCKSTEP_INLINE static void flux(Real rho, Real u, const Real* q, Real p, Real total, Real* out) {
    out[0] = rho * u;
    out[1] = out[0] * u + p;
    out[2] = out[0] * q[2];
    out[3] = out[0] * q[3];
    out[4] = u * (total + p);
  }

  template <class Real>
  LOCKSTEP_INLINE void star_flux(const Real* q, Real s, Real s_star, Real p_star, Real* out) const {
    const Real dilation = 1 / (s - s_star);
    flux(q[0] * (s - q[1]) * dilation, s_star, q, p_star,
         (energy(q) * (s - q[1]) - q[4] * q[1] + p_star * s_star) * dilation, out);
  }
};

struct PlainRiemann : PlainKernel<6, 5> {
  double gamma = 1.4;
  double inverse_gamma = 1 / gamma;
  double z = (gamma - 1) / (2 * gamma);
  double inverse_z = 2 * gamma / (gamma - 1);
  double escape = 2 / (gamma - 1);
  double mu = (gamma - 1) / (gamma + 1);
  double shock = 2 / (gamma + 1);

  template <class Real>
  struct Side {
    Real rho, p, c, inverse_p, shock_factor;
  };

  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    const Side<Real> l = side(in[0], in[2]);
    const Side<Real> r = side(in[3], in[5]);
    const Real parting = in[4] - in[1];
    const Real mean_u = (in[1] + in[4]) / 2;
    out[4] = 1;
    if (parting >= escape * (l.c + r.c)) {
      out[0] = out[2] = out[3] = 0;
      out[1] = mean_u + 0.5 * escape * (l.c - r.c);
      return;
    }
    Real p = guess(l, r, parting);
    bool converged = false;
    for (int iteration = 0; iteration < 50 && !converged; ++iteration) {
      Real slope_l = 0;
      Real slope_r = 0;
      const Real jump_l = jump(l, p, slope_l);
      const Real jump_r = jump(r, p, slope_r);
      const Real gap = jump_l + jump_r + parting;
      const Real step = gap / (slope_l + slope_r);
      out[1] = mean_u + (jump_r - jump_l - step * (slope_r - slope_l)) / 2;
      p = larger(p - step, 0.01 * p);
      converged = std::abs(step) <= small_step<Real> * p ||
                  std::abs(gap) <= 8 * epsilon_of<Real> * escape * (l.c + r.c);
    }
    out[0] = p;
    out[2] = density(l, p);
    out[3] = density(r, p);
    out[4] = converged;
  }

  template <class Real>
  LOCKSTEP_INLINE Side<Real> side(Real rho, Real p) const {
    const Real volume = 1 / rho;
    return {rho, p, std::sqrt(gamma * p * volume), 1 / p, shock * volume};
  }

  template <class Real>
  LOCKSTEP_INLINE Real guess(const Side<Real>& l, const Side<Real>& r, Real parting) const {
    const Real linear = (l.p + r.p) / 2 - 0.125 * parting * (l.rho + r.rho) * (l.c + r.c);
    if (linear < smaller(l.p, r.p)) {
      const Real weight = l.c + r.c * std::pow(l.p * r.inverse_p, Real(z));
      return l.p * std::pow((l.c + r.c - parting * gamma * z) / weight, Real(inverse_z));
    }
    if (linear <= larger(l.p, r.p)) return linear;
    const Real g_l = std::sqrt(l.shock_factor / (linear + mu * l.p));
    const Real g_r = std::sqrt(r.shock_factor / (linear + mu * r.p));
    return (g_l * l.p + g_r * r.p - parting) / (g_l + g_r);
  }

  template <class Real>
  LOCKSTEP_INLINE Real jump(const Side<Real>& k, Real p, Real& slope) const {
    if (p > k.p) {
      const Real inverse_load = 1 / (p + mu * k.p);
      const Real g = std::sqrt(k.shock_factor * inverse_load);
      slope = g * (1 - 0.5 * (p - k.p) * inverse_load);
      return (p - k.p) * g;
    }
    const Real sound_ratio = std::pow(p * k.inverse_p, Real(z));
    slope = inverse_gamma * k.c / p * sound_ratio;
    return escape * k.c * (sound_ratio - 1);
  }

  template <class Real>
  LOCKSTEP_INLINE Real density(const Side<Real>& k, Real p) const {
    const Real ratio = p * k.inverse_p;
    if (p > k.p) return k.rho * (ratio + mu) / (mu * ratio + 1);
    return k.rho * std::pow(ratio, Real(inverse_gamma));
  }
};

/// As textbooks state them, in long double.
FlowAnswer limited_slope(Limiter kind, long double backward, long double forward);
FlowAnswer hllc_flux(const FlowInputs& face, double gamma = 1.4);

FlowRun prepare_limiter(Limiter kind, const FlowMemory& memory);
FlowRun prepare_hllc(const FlowMemory& memory);
FlowRun prepare_riemann(const FlowMemory& memory);

std::vector<FlowProblem> gas_problems();

}  // namespace lockstep::perf
