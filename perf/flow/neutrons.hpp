#pragma once

// Monte Carlo transport.

#include <cstdint>
#include <cstring>
#include <numbers>

#include "flow/plain.hpp"

namespace lockstep::perf {

/// The two numbers of lockstep::random_pair, from Philox4x32-10.
struct PlainRandom {
  double first, second;

  LOCKSTEP_INLINE PlainRandom(std::uint64_t seed, Index element, std::uint32_t draw) {
    std::uint32_t x[4] = {static_cast<std::uint32_t>(element),
                          static_cast<std::uint32_t>(element >> 32), draw, 0};
    LOCKSTEP_UNROLL
    for (std::uint32_t round = 0; round < 10; ++round) {
      const std::uint64_t a = std::uint64_t{0xD251'1F53} * x[0];
      const std::uint64_t b = std::uint64_t{0xCD9E'8D57} * x[2];
      x[0] = (b >> 32) ^ x[1] ^ (static_cast<std::uint32_t>(seed) + round * 0x9E37'79B9);
      x[2] = (a >> 32) ^ x[3] ^ (static_cast<std::uint32_t>(seed >> 32) + round * 0xBB67'AE85);
      x[1] = static_cast<std::uint32_t>(b);
      x[3] = static_cast<std::uint32_t>(a);
    }
    first = uniform(x[0], x[1]);
    second = uniform(x[2], x[3]);
  }

  LOCKSTEP_INLINE static double uniform(std::uint64_t high, std::uint32_t low) {
    const std::uint64_t bits = std::uint64_t{1023} << 52 | high << 20 | low >> 12;
    double from_one_to_two = 0;
    std::memcpy(&from_one_to_two, &bits, sizeof(bits));
    return from_one_to_two - (1 - 0x1p-53);
  }
};

/// A slab of a fissile metal, in cm and MeV. The members are those of kernels::NeutronStep.
struct PlainNeutron : PlainKernel<3, 4> {
  std::uint64_t seed = 2026;
  double thickness = 20;
  double mass = 235;
  double elastic = 0.2;
  double capture = 0.015;
  double inelastic = 0.09;
  double threshold = 0.05;
  double temperature = 0.5;
  double fission = 0.06;
  double watt_a = 0.99;
  double watt_b = 2.25;

  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index element) const {
    const Real energy = in[2];
    const Real to_capture = capture / std::sqrt(energy);
    const Real to_elastic = to_capture + elastic;
    const Real to_inelastic = to_elastic + (energy > threshold ? inelastic : 0);
    const Real total = to_inelastic + fission;
    const PlainRandom flight(seed, element, 0);
    const Real fate = flight.second * total;
    out[0] = in[0] - in[1] * std::log(Real(flight.first)) / total;
    out[1] = in[1];

    if (out[0] < 0 || out[0] > thickness) {
      out[0] = out[0] < 0 ? 0 : thickness;
      out[2] = energy;
      out[3] = 0;
    } else if (fate <= to_capture) {
      out[2] = 0;
      out[3] = 1;
    } else {
      const PlainRandom r(seed, element, 1);
      const Real cosine = 2 * r.first - 1;
      const Real angle = std::numbers::pi_v<Real> * r.second;
      if (fate < to_elastic) return scatter(in[1], energy, cosine, angle, out);
      out[1] = cosine;
      out[2] = fate < to_inelastic ? evaporated(energy - threshold, element) : watt(angle, element);
      out[3] = fate < to_inelastic ? 3 : 4;
    }
  }

  template <class Real>
  LOCKSTEP_INLINE void scatter(Real mu, Real energy, Real centre, Real angle, Real* out) const {
    const Real forward = mass * centre + 1;
    const Real sideways = mass * mass * (1 - centre) * (1 + centre);
    const Real speed = forward * forward + sideways;
    const Real turned =
        (mu * forward + std::sqrt(sideways * (1 - mu) * (1 + mu)) * std::cos(angle)) /
        std::sqrt(speed);
    out[1] = larger<Real>(smaller<Real>(turned, 1), -1);
    out[2] = energy * speed / ((mass + 1) * (mass + 1));
    out[3] = 2;
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_INLINE Real evaporated(Real available, Index element) const {
    const Real reach = 1 - std::exp(-available / temperature);
    for (std::uint32_t draw = 2; draw < 66; ++draw) {
      const PlainRandom r(seed, element, draw);
      const Real energy = -temperature * std::log((1 - reach * r.first) * (1 - reach * r.second));
      if (energy <= available) return energy;
    }
    return available;
  }

  template <class Real>
  [[nodiscard]] LOCKSTEP_INLINE Real watt(Real angle, Index element) const {
    const PlainRandom r(seed, element, 2);
    const Real share = std::cos(angle);
    const Real own = -watt_a * (std::log(Real(r.first)) + share * share * std::log(Real(r.second)));
    const Real fragment = 0.25 * watt_a * watt_a * watt_b;
    const Real aim = 2 * PlainRandom(seed, element, 3).first - 1;
    return own + fragment + 2 * aim * std::sqrt(own * fragment);
  }
};

FlowRun prepare_neutron(const FlowMemory& memory);

std::vector<FlowProblem> neutron_problems();

}  // namespace lockstep::perf
