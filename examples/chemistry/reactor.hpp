#pragma once

// An adiabatic ideal gas at constant pressure. The unknowns are the temperature and then the mass
// fractions.

#include <Kokkos_Core.hpp>

#include <numbers>
#include <vector>

#include <lockstep/ode/integrate.hpp>

#include "mechanism.hpp"

namespace chemistry {

/// A mechanism's tables, in some memory space.
struct Tables {
  const Species* species;
  const Reaction* reactions;
  const Collider* colliders;
  int species_count;
  int reaction_count;
};

/// It owns them.
template <class Memory>
class TablesIn {
 public:
  explicit TablesIn(const Mechanism& mechanism)
      : species_(copy(mechanism.species)),
        reactions_(copy(mechanism.reactions)),
        colliders_(copy(mechanism.colliders)) {}

  [[nodiscard]] Tables tables() const {
    return {species_.data(), reactions_.data(), colliders_.data(), species_.extent_int(0),
            reactions_.extent_int(0)};
  }

 private:
  template <class T>
  static Kokkos::View<T*, Memory> copy(const std::vector<T>& values) {
    const Kokkos::View<T*, Memory> view("mechanism", values.size());
    Kokkos::deep_copy(view,
                      Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
    return view;
  }

  Kokkos::View<Species*, Memory> species_;
  Kokkos::View<Reaction*, Memory> reactions_;
  Kokkos::View<Collider*, Memory> colliders_;
};

template <int MostSpecies>
struct Reactor {
  static constexpr int most_unknowns = 1 + MostSpecies;
  static constexpr bool is_autonomous = true;

  Tables tables;
  double pressure = atmosphere;

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int /*cell*/, Real /*t*/, const Real* y, Real* dydt) const {
    const Temperature<Real> temperature{y[0], 1 / y[0], log(y[0])};
    const Real total = pressure / gas_constant * temperature.reciprocal;  // moles in a cubic metre
    Real concentration[MostSpecies];
    Real moles = 0;
    for (int k = 0; k < tables.species_count; ++k) {
      concentration[k] = y[1 + k] * (1 / tables.species[k].molar_mass);
      moles += concentration[k];
    }
    const Real density = total / moles;

    // An equilibrium constant is a product of one factor for each species, which spares most of the
    // exponentials. These factors overflow below about 250 K.
    Real as_product[MostSpecies];
    Real as_reactant[MostSpecies];
    Real enthalpy[MostSpecies];  // over R T
    Real heat_capacity = 0;      // of a cubic metre, over R
    Real* const production = dydt + 1;
    for (int k = 0; k < tables.species_count; ++k) {
      const Thermo<Real> thermo = thermo_of(tables.species[k], temperature);
      const Real factor = exp(thermo.gibbs) * (gas_constant / atmosphere) * temperature.value;
      concentration[k] *= density;
      as_product[k] = concentration[k] * factor;
      as_reactant[k] = 1 / factor;
      enthalpy[k] = thermo.enthalpy;
      heat_capacity += concentration[k] * thermo.heat_capacity;
      production[k] = 0;
    }

    for (int r = 0; r < tables.reaction_count; ++r) {
      const Reaction& reaction = tables.reactions[r];
      Real rate = product(reaction.reactants, concentration);
      if (reaction.is_reversible) {
        rate -= product(reaction.products, as_product) * product(reaction.reactants, as_reactant);
      }
      rate *= rate_constant(reaction, temperature, total, concentration);
      for (int i = 0; i < reaction.reactants.count; ++i) {
        production[reaction.reactants.species[i]] -= rate;
      }
      for (int i = 0; i < reaction.products.count; ++i) {
        production[reaction.products.species[i]] += rate;
      }
    }

    const Real volume = 1 / density;
    Real heat = 0;
    for (int k = 0; k < tables.species_count; ++k) {
      heat -= enthalpy[k] * production[k];
      production[k] *= tables.species[k].molar_mass * volume;
    }
    dydt[0] = heat * temperature.value / heat_capacity;
  }

 private:
  template <class Real>
  struct Temperature {
    Real value, reciprocal, logarithm;
  };

  /// Over R or R T.
  template <class Real>
  struct Thermo {
    Real heat_capacity, enthalpy, gibbs;
  };

  template <class Real>
  KOKKOS_FUNCTION static Thermo<Real> thermo_of(const Species& species,
                                                const Temperature<Real>& temperature) {
    const Real& t = temperature.value;
    const auto is_cold = t <= species.switch_temperature;
    const auto a = [&](int i, double share = 1) {
      return lockstep::select(is_cold, share * species.cold[i], share * species.hot[i]);
    };
    const Real formation = a(5) * temperature.reciprocal;
    return {a(0) + t * (a(1) + t * (a(2) + t * (a(3) + t * a(4)))),
            a(0) + t * (a(1, 1. / 2) + t * (a(2, 1. / 3) + t * (a(3, 1. / 4) + t * a(4, 1. / 5)))) +
                formation,
            a(0) - a(6) - a(0) * temperature.logarithm -
                t * (a(1, 1. / 2) + t * (a(2, 1. / 6) + t * (a(3, 1. / 12) + t * a(4, 1. / 20)))) +
                formation};
  }

  template <class Real>
  KOKKOS_FUNCTION static Real product(const Side& side, const Real* factors) {
    Real result = factors[side.species[0]];
    for (int i = 1; i < side.count; ++i) result *= factors[side.species[i]];
    return result;
  }

  template <class Real>
  KOKKOS_FUNCTION static Real arrhenius(const Arrhenius& rate,
                                        const Temperature<Real>& temperature) {
    if (rate.exponent == 0 && rate.temperature == 0) return rate.factor;
    return rate.factor *
           exp(rate.exponent * temperature.logarithm - rate.temperature * temperature.reciprocal);
  }

  template <class Real>
  KOKKOS_FUNCTION Real rate_constant(const Reaction& reaction, const Temperature<Real>& temperature,
                                     const Real& total, const Real* concentration) const {
    Real constant = arrhenius(reaction.rate, temperature);
    if (reaction.kind == Reaction::Kind::elementary) return constant;
    Real third_bodies = reaction.efficiency * total;
    for (int c = reaction.first_collider; c < reaction.end_collider; ++c) {
      third_bodies += tables.colliders[c].excess * concentration[tables.colliders[c].species];
    }
    if (reaction.kind == Reaction::Kind::three_body) return constant * third_bodies;

    const Real low = arrhenius(reaction.low_pressure, temperature) * third_bodies;
    const Real reduced_pressure = low / constant;
    constant = low / (1 + reduced_pressure);
    if (reaction.kind == Reaction::Kind::lindemann) return constant;

    const auto& [a, per_t3, per_t1, t2] = reaction.troe;
    Real centre = (1 - a) * exp(-per_t3 * temperature.value) + a * exp(-per_t1 * temperature.value);
    if (t2 != 0) centre += exp(-t2 * temperature.reciprocal);
    const Real log_centre = log10(fmax(centre, 1e-300));
    const Real offset = log10(fmax(reduced_pressure, 1e-300)) - 0.4 - 0.67 * log_centre;
    const Real width = offset / (0.75 - 1.27 * log_centre - 0.14 * offset);
    return constant * exp(std::numbers::ln10 * log_centre / (1 + width * width));
  }
};

}  // namespace chemistry
