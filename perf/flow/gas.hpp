#pragma once

// Gas dynamics: the limiters and the Riemann solvers.

#include <cstdint>

#include "flow/plain.hpp"
#include "flow/riemann.hpp"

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

/// As textbooks state them, in long double.
FlowAnswer limited_slope(Limiter kind, long double backward, long double forward);
FlowAnswer hllc_flux(const FlowInputs& face, double gamma = 1.4);

FlowRun prepare_limiter(Limiter kind, const FlowMemory& memory);
FlowRun prepare_hllc(const FlowMemory& memory);
FlowRun prepare_riemann(const FlowMemory& memory);

std::vector<FlowProblem> gas_problems();

}  // namespace lockstep::perf
