#pragma once

// Materials: the equation of state, and plasticity.

#include <lockstep/kernels/material.hpp>

#include "flow/plain.hpp"

namespace lockstep::perf {

enum class Model { gas, mie_gruneisen, jwl, cochran_chan, murnaghan, birch_murnaghan, vinet };

/// In g/cm^3, GPa, km/s and kJ/g. The constants are in the order of kernels::Material's arguments.
struct Substance {
  Model model;
  double rho0;
  double k[5];
};

/// Round figures of the size of: air, water, copper, an explosive's products, a liquid explosive,
/// rock salt, a mantle oxide and iron.
inline constexpr std::array substances{
    Substance{Model::gas, 0.0012, {1.4, 0}},
    Substance{Model::gas, 1, {4.4, 0.6}},
    Substance{Model::mie_gruneisen, 8.9, {3.9, 1.5, 2}},
    Substance{Model::jwl, 1.6, {370, 3.2, 4.2, 0.95, 0.3}},
    Substance{Model::cochran_chan, 1.1, {0.82, 1.5, 4.5, 1.4, 1.2}},
    Substance{Model::murnaghan, 2.2, {24, 5}},
    Substance{Model::birch_murnaghan, 3.6, {160, 4.2}},
    Substance{Model::vinet, 8.3, {163, 5.4}}};

kernels::Material material_of(const Substance& substance);

/// The substances, for the library.
std::vector<kernels::Material> materials();

struct PlainEos : PlainKernel<3, 2, true> {
  /// A Substance, with what can be worked out in advance.
  struct Entry {
    Model model;
    double volume0;
    double k[6];
  };
  const Entry* entries;

  static std::vector<Entry> prepared_entries();

  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    const Entry& entry = entries[static_cast<int>(in[0])];
    const double* k = entry.k;
    const Real thermal = in[1] * in[2];
    const Real eta = in[1] * entry.volume0;
    const Real v = 1 / eta;
    Real p = 0;
    Real modulus = 0;
    if (entry.model == Model::gas) {
      p = (k[0] - 1) * thermal - k[0] * k[1];
      modulus = k[0] * (p + k[1]);
    } else if (entry.model == Model::mie_gruneisen) {
      const Real strain = 1 - v;
      Real hugoniot = k[0] * strain;
      Real tangent = k[0];
      if (strain > 0) {
        const Real steepening = 1 / (1 - k[1] * strain);
        hugoniot *= steepening * steepening;
        tangent *= steepening * steepening * steepening * (1 + k[1] * strain);
      }
      const Real share = 1 - 0.5 * k[2] * strain;
      p = hugoniot * share + k[3] * in[2];
      modulus = v * (tangent * share + k[2] * (p - 0.5 * hugoniot));
    } else if (entry.model == Model::jwl) {
      const Real first = k[0] * std::exp(-k[2] * v);
      const Real second = k[1] * std::exp(-k[3] * v);
      const Real heat = k[4] * (thermal - eta * (first + second));
      p = first * k[2] + second * k[3] + heat;
      modulus = v * (first * k[2] * k[2] + second * k[3] * k[3]) + (1 + k[4]) * heat;
    } else if (entry.model == Model::cochran_chan) {
      const Real first = k[0] * std::pow(eta, Real(k[2]));
      const Real second = k[1] * std::pow(eta, Real(k[3]));
      const Real linear = k[4] * thermal + k[5] * eta;
      p = first - second + linear;
      modulus = k[2] * first - k[3] * second + linear + k[4] * p;
    } else if (entry.model == Model::murnaghan) {
      const Real stiffening = std::pow(eta, Real(k[1]));
      p = k[2] * (stiffening - 1);
      modulus = k[0] * stiffening;
    } else if (entry.model == Model::birch_murnaghan) {
      const Real y = std::cbrt(eta * eta);
      const Real series = (y - 1) * (1 + k[1] * (y - 1));
      p = 1.5 * k[0] * eta * y * series;
      modulus = k[0] * eta * y * (2.5 * series + y * (1 + 2 * k[1] * (y - 1)));
    } else {
      const Real x = std::cbrt(v);
      const Real scale = k[0] * x * eta * std::exp(k[1] * (1 - x));
      p = 3 * scale * (1 - x);
      modulus = scale * (1 + (k[1] * x + 1) * (1 - x));
    }
    out[0] = p;
    out[1] = std::sqrt(modulus * v * entry.volume0);
  }
};

/// A mild steel, in MPa.
struct PlainJ2 : PlainKernel<7, 8> {
  double shear_modulus = 80'000;
  double yield_stress = 250;
  double linear_hardening = 500;
  double saturation = 200;
  double saturation_rate = 30;

  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    const Real mean = (in[0] + in[1] + in[2]) * (Real(1) / 3);
    Real square = 0;
    for (int i = 0; i < 3; ++i) square += 1.5 * (in[i] - mean) * (in[i] - mean);
    for (int i = 3; i < 6; ++i) square += 3 * in[i] * in[i];
    const Real mises = std::sqrt(square);

    Real slope = 0;
    Real excess = mises - yield_at(in[6], slope);
    if (excess <= 0) {
      for (int i = 0; i < 7; ++i) out[i] = in[i];
      out[7] = 1;
      return;
    }
    const Real stiffness = 3 * shear_modulus;
    Real flowed = excess / (stiffness + slope);
    bool converged = false;
    for (int iteration = 0; iteration < 30 && !converged; ++iteration) {
      excess = mises - stiffness * flowed - yield_at(in[6] + flowed, slope);
      flowed += excess / (stiffness + slope);
      converged = std::abs(excess) <= small_step<Real> * mises;
    }
    const Real kept = 1 - stiffness * flowed / mises;
    for (int i = 0; i < 3; ++i) out[i] = mean + kept * (in[i] - mean);
    for (int i = 3; i < 6; ++i) out[i] = kept * in[i];
    out[6] = in[6] + flowed;
    out[7] = converged;
  }

  template <class Real>
  LOCKSTEP_INLINE Real yield_at(Real strain, Real& slope) const {
    const Real unsaturated = saturation * std::exp(-saturation_rate * strain);
    slope = linear_hardening + saturation_rate * unsaturated;
    return yield_stress + linear_hardening * strain + (saturation - unsaturated);
  }
};

FlowRun prepare_eos(const FlowMemory& memory);
FlowRun prepare_j2(const FlowMemory& memory);

std::vector<FlowProblem> solid_problems();

}  // namespace lockstep::perf
