#pragma once

// The models of EquationOfState. Each is an arm: it names its costly calls, so that flattening can
// share them among the models, and flow.call does the rest of its arithmetic.

#include <cmath>
#include <type_traits>

#include <lockstep/flow/math.hpp>

namespace lockstep::detail {

template <class Real>
struct EosInput {
  Real rho, e;
  Real compression;  ///< rho / rho0
  Real expansion;    ///< rho0 / rho
  Real volume0;      ///< 1 / rho0

  /// Turns a bulk modulus into c^2.
  [[nodiscard]] LOCKSTEP_FLAT Real per_mass(Real modulus) const {
    return modulus * expansion * volume0;
  }
};

/// The thermal part of c^2 comes from e itself, as rho * e can leave the range where c does not.
template <class Real>
struct EosResult {
  Real p, sound_squared;
};

/// x^(Thirds / 3). A plain number has a cube root that is cheaper than a power; in lanes, the power
/// is one that other models need anyway.
template <int Thirds, class Real, class X>
LOCKSTEP_FLAT auto cube_root_power(const X& x) {
  if constexpr (std::is_floating_point_v<X>) {
    const X root = std::cbrt(x);
    return Thirds == 1 ? root : root * root;
  } else {
    return lockstep::pow(x, Real(Thirds / 3.0));
  }
}

// In each model, k holds the material's constants as src/kernels/material.cpp stores them.

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT EosResult<Real> stiffened_gas(Flow flow, const EosInput<Real>& m,
                                            const Constants& k) {
  const Real gamma = k[0];
  const Real bound = flow.select(k[1] == 0, Real(0), k[1] * m.expansion);
  return {(gamma - 1) * (m.rho * m.e) - gamma * k[1], gamma * (gamma - 1) * (m.e - bound)};
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto mie_gruneisen(Flow flow, const EosInput<Real>& m, const Constants& k) {
  const auto rest = [](Real steepening, Real strain, Real s, Real k0, Real gamma, Real rho0,
                       EosInput<Real> at) {
    const Real secant = k0 * steepening * steepening;
    const Real hugoniot = secant * strain;
    const Real tangent = secant * steepening * (1 + s * strain);
    const Real share = 1 - Real(0.5) * gamma * strain;
    const Real p = hugoniot * share + gamma * (rho0 * at.e);
    return EosResult<Real>{
        p, at.per_mass(at.expansion * (tangent * share + gamma * (p - Real(0.5) * hugoniot)))};
  };
  // There are no shocks in tension, where the reference curve is a straight line.
  const Real strain = 1 - m.expansion;
  const Real s = flow.select(strain > 0, k[1], 0);
  return flow.call(rest, 1 / (1 - s * strain), strain, s, k[0], k[2], k[3], m);
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto jwl(Flow flow, const EosInput<Real>& m, const Constants& k) {
  const auto rest = [](Real first, Real second, Real r1, Real r2, Real omega, EosInput<Real> at) {
    const Real isentrope = first * r1 + second * r2;
    const Real heat = omega * (at.e - at.volume0 * (first + second));
    const Real cold = at.per_mass(at.expansion * (first * r1 * r1 + second * r2 * r2));
    return EosResult<Real>{isentrope + at.rho * heat, cold + (1 + omega) * heat};
  };
  const auto v = flow.symbol(m.expansion);
  return flow.call(rest, k[0] * lockstep::exp(-k[2] * v), k[1] * lockstep::exp(-k[3] * v), k[2],
                   k[3], k[4], m);
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto cochran_chan(Flow flow, const EosInput<Real>& m, const Constants& k) {
  const auto rest = [](Real first, Real second, Real e1, Real e2, Real gamma, Real heat,
                       EosInput<Real> at) {
    const Real cold = at.per_mass((e1 + gamma) * first - (e2 + gamma) * second);
    return EosResult<Real>{first - second + at.rho * heat, cold + (1 + gamma) * heat};
  };
  const auto eta = flow.symbol(m.compression);
  return flow.call(rest, k[0] * lockstep::pow(eta, k[2]), k[1] * lockstep::pow(eta, k[3]), k[2],
                   k[3], k[4], k[4] * m.e + k[5] * m.volume0, m);
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto murnaghan(Flow flow, const EosInput<Real>& m, const Constants& k) {
  const auto rest = [](Real stiffening, Real k0, Real scale, EosInput<Real> at) {
    return EosResult<Real>{scale * (stiffening - 1), at.per_mass(k0 * stiffening)};
  };
  return flow.call(rest, lockstep::pow(flow.symbol(m.compression), k[1]), k[0], k[2], m);
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto birch_murnaghan(Flow flow, const EosInput<Real>& m, const Constants& k) {
  const auto rest = [](Real y, EosInput<Real> at, Real k0, Real xi) {
    const Real scale = k0 * y;
    const Real series = (y - 1) * (1 + xi * (y - 1));
    return EosResult<Real>{Real(1.5) * scale * series * at.compression,
                           scale * at.volume0 * (Real(2.5) * series + y * (1 + 2 * xi * (y - 1)))};
  };
  return flow.call(rest, cube_root_power<2, Real>(flow.symbol(m.compression)), m, k[0], k[1]);
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto vinet(Flow flow, const EosInput<Real>& m, const Constants& k) {
  const auto rest = [](Real x, EosInput<Real> at, Real k0, Real zeta) {
    const Real scale = k0 * x * lockstep::exp(zeta * (1 - x));
    return EosResult<Real>{3 * scale * (1 - x) * at.compression,
                           scale * at.volume0 * (1 + (zeta * x + 1) * (1 - x))};
  };
  return flow.call(rest, cube_root_power<1, Real>(flow.symbol(m.expansion)), m, k[0], k[1]);
}

}  // namespace lockstep::detail
