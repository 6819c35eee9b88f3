#pragma once

// A gas-phase mechanism as plain tables, in kilograms, metres, seconds and moles.

#include <string>
#include <vector>

namespace chemistry {

inline constexpr double gas_constant = 8.31446261815324;
inline constexpr double atmosphere = 101325;

struct Species {
  double molar_mass;
  double switch_temperature;
  double cold[7];  ///< NASA's coefficients, up to that temperature
  double hot[7];
};

/// factor T^exponent exp(-temperature / T)
struct Arrhenius {
  double factor = 0;
  double exponent = 0;
  double temperature = 0;
};

/// A species comes as often as its coefficient says.
struct Side {
  static constexpr int most = 6;
  int count = 0;
  int species[most] = {};
};

/// How much more than the others a species counts as a third body.
struct Collider {
  int species;
  double excess;
};

struct Reaction {
  enum class Kind { elementary, three_body, lindemann, troe };

  Kind kind = Kind::elementary;
  bool is_reversible = false;
  Side reactants;
  Side products;
  Arrhenius rate;
  Arrhenius low_pressure;
  double troe[4] = {};  ///< A, 1/T3, 1/T1, and T2 or 0
  double efficiency = 1;
  int first_collider = 0;
  int end_collider = 0;
};

struct Mechanism {
  std::vector<std::string> names;
  std::vector<Species> species;
  std::vector<Reaction> reactions;
  std::vector<Collider> colliders;

  [[nodiscard]] int number_of(const std::string& name) const;

  /// The temperature and then the mass fractions, for moles such as "H2:2, O2:1, N2:3.76".
  [[nodiscard]] std::vector<double> state(double temperature, const std::string& moles) const;
};

/// Reads the first ideal gas of one of Cantera's YAML files. It takes NASA's polynomials of seven
/// coefficients, and elementary, three-body and falloff reactions. Anything else throws.
Mechanism read_mechanism(const std::string& path);

}  // namespace chemistry
