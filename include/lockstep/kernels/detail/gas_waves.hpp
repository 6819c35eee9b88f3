#pragma once

// The laws of a shock and of a rarefaction in an ideal gas. Density and pressure meet only as
// their roots, so that no choice of units takes an intermediate result out of range.

#include <cmath>

#include <lockstep/flow/math.hpp>

namespace lockstep::detail {

/// The gas into which a wave runs.
template <class Real>
struct GasAhead {
  Real rho, p, c;
  Real root_p;
  Real softness;  ///< the root of 2 / ((gamma + 1) rho)
};

/// The change of velocity across a wave, and its derivative by the logarithm of the pressure
/// behind.
template <class Real>
struct Wave {
  Real jump, slope;
};

struct IdealGas {
  double gamma;
  double inverse_gamma = 1 / gamma;
  double root_gamma = std::sqrt(gamma);
  double z = (gamma - 1) / (2 * gamma);  ///< sound speed goes as p^z in a rarefaction
  double inverse_z = 2 * gamma / (gamma - 1);
  double escape = 2 / (gamma - 1);        ///< the speed of a front into a vacuum, in sound speeds
  double mu = (gamma - 1) / (gamma + 1);  ///< the least ratio of volumes across a shock
  double softness = std::sqrt(1 - mu);

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT GasAhead<Real> ahead(Real rho, Real p) const {
    const Real root_volume = 1 / lockstep::sqrt(rho);
    const Real root_p = lockstep::sqrt(p);
    return {rho, p, Real(root_gamma) * root_p * root_volume, root_p, Real(softness) * root_volume};
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Wave<Real> shock(const GasAhead<Real>& k, Real p) const {
    const Real r = 1 / lockstep::sqrt(p + Real(mu) * k.p);
    const Real rise = (p - k.p) * r;
    return {rise * k.softness, p * r * k.softness * (1 - Real(0.5) * rise * r)};
  }

  /// `root_ratio` is the root of p / k.p.
  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Wave<Real> rarefaction(const GasAhead<Real>& k,
                                                     Real root_ratio) const {
    const Real c = k.c * lockstep::pow(root_ratio, Real(2 * z));
    return {Real(escape) * (c - k.c), Real(inverse_gamma) * c};
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Real shocked_density(const GasAhead<Real>& k, Real p) const {
    return k.rho * ((p + Real(mu) * k.p) / (Real(mu) * p + k.p));
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Real density(Real root_p, Real c) const {
    const Real root = root_p / c;
    return Real(gamma) * root * root;
  }
};

}  // namespace lockstep::detail
