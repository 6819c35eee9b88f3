#pragma once

// Whole neutron histories of a beam that meets a slab of a light moderator, by analog Monte Carlo.
// Lengths are mean free paths of a source neutron, and energies are in MeV.

#include <cstdint>
#include <numbers>

#include <lockstep/flow/random.hpp>
#include <lockstep/flow/statements.hpp>

namespace lockstep::perf::histories {

inline constexpr double thickness = 30;
inline constexpr double mass = 12;
inline constexpr double source_energy = 2;
inline constexpr double level = 0.8;  ///< that an inelastic collision excites

enum Event : std::uint8_t { birth, elastic, inelastic, capture, escape };

template <class Real>
struct Neutron {
  Real x, mu, energy;
  Like<Real, int> number, flights, event;  ///< the event is the one that ended the last flight
};

struct Fate {
  double energy;
  int flights, event;
};

struct Transport {
  Fate* fates;
  std::uint64_t seed = 0;

  [[nodiscard]] KOKKOS_FUNCTION static Neutron<double> start(std::int64_t i) {
    return {0, 1, source_energy, static_cast<int>(i), 0, birth};
  }

  /// A collision, and the flight to the next.
  template <class Real>
  KOKKOS_FUNCTION Like<Real, bool> step(Neutron<Real>& n) const {
    using lockstep::cos, lockstep::log, lockstep::sqrt;
    const auto angles = random_pair<Real>(seed, n.number, 2 * n.flights);
    const Real cosine = 2 * angles[0] - 1;
    LOCKSTEP_IF (n.event == elastic) {
      const Real speed = sqrt(mass * mass + 2 * mass * cosine + 1);
      const Real turn = (1 + mass * cosine) / speed;
      const Real sines = sqrt(lockstep::max((1 - n.mu * n.mu) * (1 - turn * turn), 0));
      n.mu = n.mu * turn + sines * cos(2 * std::numbers::pi * angles[1]);
      n.energy *= speed * speed * (1 / ((mass + 1) * (mass + 1)));
    } else LOCKSTEP_IF (n.event == inelastic) {
      n.energy = (n.energy - level) * sqrt(angles[1]);
      n.mu = cosine;
    }

    const auto draws = random_pair<Real>(seed, n.number, 2 * n.flights + 1);
    const Real absorbing = 0.02 + 0.002 / sqrt(n.energy);
    const Real exciting = 0.1 * lockstep::max(n.energy - level, 0);
    const Real total = 0.86 + absorbing + exciting;
    n.x -= n.mu * log(draws[0]) / total;
    ++n.flights;
    LOCKSTEP_IF (n.x < 0 || n.x > thickness)
      n.event = escape;
    else LOCKSTEP_IF (draws[1] * total < absorbing)
      n.event = capture;
    else LOCKSTEP_IF (draws[1] * total < absorbing + exciting)
      n.event = inelastic;
    else
      n.event = elastic;
    return n.event >= capture;
  }

  KOKKOS_FUNCTION void finish(std::int64_t i, const Neutron<double>& n) const {
    fates[i] = {n.energy, n.flights, n.event};
  }
};

/// The same, event by event.
struct ByEvent : Transport {
  KOKKOS_FUNCTION static int kind(const Neutron<double>& n) { return n.event == elastic ? 0 : 1; }
};

}  // namespace lockstep::perf::histories
