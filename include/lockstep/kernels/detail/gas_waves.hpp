#pragma once

// The laws of a shock and of a rarefaction in an ideal gas.

#include <lockstep/flow/math.hpp>

namespace lockstep::detail {

/// The gas into which a wave runs.
template <class Real>
struct GasAhead {
  Real rho, p, c;
  Real shock_factor;  ///< 2 / ((gamma + 1) rho)
};

/// The change of velocity across a wave, and its derivative by the pressure behind.
template <class Real>
struct Wave {
  Real jump, slope;
};

struct IdealGas {
  double gamma;
  double inverse_gamma = 1 / gamma;
  double z = (gamma - 1) / (2 * gamma);  ///< sound speed goes as p^z in a rarefaction
  double inverse_z = 2 * gamma / (gamma - 1);
  double escape = 2 / (gamma - 1);        ///< the speed of a front into a vacuum, in sound speeds
  double mu = (gamma - 1) / (gamma + 1);  ///< the least ratio of volumes across a shock

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT GasAhead<Real> ahead(Real rho, Real p) const {
    const Real volume = 1 / rho;
    return {rho, p, lockstep::sqrt(Real(gamma) * p * volume), (1 - Real(mu)) * volume};
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Wave<Real> shock(const GasAhead<Real>& k, Real p) const {
    const Real inverse_load = 1 / (p + Real(mu) * k.p);
    const Real g = lockstep::sqrt(k.shock_factor * inverse_load);
    return {(p - k.p) * g, g * (1 - Real(0.5) * (p - k.p) * inverse_load)};
  }

  /// `ratio` is p / k.p.
  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Wave<Real> rarefaction(const GasAhead<Real>& k, Real p,
                                                     Real ratio) const {
    const Real c = k.c * lockstep::pow(ratio, Real(z));
    return {Real(escape) * (c - k.c), Real(inverse_gamma) * c / p};
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Real shocked_density(const GasAhead<Real>& k, Real p) const {
    return k.rho * (p + Real(mu) * k.p) / (Real(mu) * p + k.p);
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Real density(Real p, Real c) const {
    return Real(gamma) * p / (c * c);
  }
};

}  // namespace lockstep::detail
