#pragma once

// The models of EquationOfState. Each is an arm: it names its costly calls, so that flattening can
// share them among the models, and flow.call does the rest of its arithmetic.

#include <cmath>
#include <type_traits>

#include <lockstep/flow/math.hpp>

namespace lockstep::detail {

template <class Real>
struct Matter {
  Real rho, e;
  Real compression;  ///< rho / rho0
  Real expansion;    ///< rho0 / rho
};

/// The pressure, and the bulk modulus rho * c^2.
template <class Real>
struct Response {
  Real p, modulus;
};

/// x^(Thirds / 3). A plain number has a cube root that is cheaper than a power; in lanes, the power
/// is one that other models need anyway.
template <int Thirds, class Real, class X>
LOCKSTEP_FLAT auto cube_root_power(const X& x) {
  if constexpr (std::is_floating_point_v<X>) {
    return std::cbrt(Thirds == 1 ? x : x * x);
  } else {
    return lockstep::pow(x, Real(Thirds / 3.0));
  }
}

// In each model, k holds the material's constants as src/kernels/material.cpp stores them.

template <class Real, class Constants>
LOCKSTEP_FLAT Response<Real> stiffened_gas(const Matter<Real>& m, const Constants& k) {
  const Real gamma = k[0];
  const Real p = (gamma - 1) * m.rho * m.e - gamma * k[1];
  return {p, gamma * (p + k[1])};
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto mie_gruneisen(Flow flow, const Matter<Real>& m, const Constants& k) {
  const auto rest = [](Real steepening, Real strain, Real s, Real k0, Real gamma, Real gamma_rho,
                       Matter<Real> at) {
    const Real secant = k0 * steepening * steepening;
    const Real hugoniot = secant * strain;
    const Real tangent = secant * steepening * (1 + s * strain);
    const Real share = 1 - Real(0.5) * gamma * strain;
    const Real p = hugoniot * share + gamma_rho * at.e;
    return Response<Real>{p, at.expansion * (tangent * share + gamma * (p - Real(0.5) * hugoniot))};
  };
  // There are no shocks in tension, where the reference curve is a straight line.
  const Real strain = 1 - m.expansion;
  const Real s = flow.select(strain > 0, k[1], 0);
  return flow.call(rest, 1 / (1 - s * strain), strain, s, k[0], k[2], k[3], m);
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto jwl(Flow flow, const Matter<Real>& m, const Constants& k) {
  const auto rest = [](Real first, Real second, Real r1, Real r2, Real omega, Matter<Real> at) {
    const Real isentrope = first * r1 + second * r2;
    const Real thermal = omega * (at.rho * at.e - at.compression * (first + second));
    return Response<Real>{isentrope + thermal, at.expansion * (first * r1 * r1 + second * r2 * r2) +
                                                   (1 + omega) * thermal};
  };
  const auto v = flow.symbol(m.expansion);
  return flow.call(rest, k[0] * lockstep::exp(-k[2] * v), k[1] * lockstep::exp(-k[3] * v), k[2],
                   k[3], k[4], m);
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto cochran_chan(Flow flow, const Matter<Real>& m, const Constants& k) {
  const auto rest = [](Real first, Real second, Real e1, Real e2, Real gamma, Real linear) {
    const Real p = first - second + linear;
    return Response<Real>{p, e1 * first - e2 * second + linear + gamma * p};
  };
  const auto eta = flow.symbol(m.compression);
  return flow.call(rest, k[0] * lockstep::pow(eta, k[2]), k[1] * lockstep::pow(eta, k[3]), k[2],
                   k[3], k[4], k[4] * m.rho * m.e + k[5] * m.compression);
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto murnaghan(Flow flow, const Matter<Real>& m, const Constants& k) {
  const auto rest = [](Real stiffening, Real k0, Real scale) {
    return Response<Real>{scale * (stiffening - 1), k0 * stiffening};
  };
  return flow.call(rest, lockstep::pow(flow.symbol(m.compression), k[1]), k[0], k[2]);
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto birch_murnaghan(Flow flow, const Matter<Real>& m, const Constants& k) {
  const auto rest = [](Real y, Real eta, Real k0, Real xi) {
    const Real scale = k0 * eta * y;
    const Real series = (y - 1) * (1 + xi * (y - 1));
    return Response<Real>{Real(1.5) * scale * series,
                          scale * (Real(2.5) * series + y * (1 + 2 * xi * (y - 1)))};
  };
  return flow.call(rest, cube_root_power<2, Real>(flow.symbol(m.compression)), m.compression, k[0],
                   k[1]);
}

template <class Flow, class Real, class Constants>
LOCKSTEP_FLAT auto vinet(Flow flow, const Matter<Real>& m, const Constants& k) {
  const auto rest = [](Real x, Real eta, Real k0, Real zeta) {
    const Real scale = k0 * x * eta * lockstep::exp(zeta * (1 - x));
    return Response<Real>{3 * scale * (1 - x), scale * (1 + (zeta * x + 1) * (1 - x))};
  };
  return flow.call(rest, cube_root_power<1, Real>(flow.symbol(m.expansion)), m.compression, k[0],
                   k[1]);
}

}  // namespace lockstep::detail
