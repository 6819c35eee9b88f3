#pragma once

#include <cstdint>
#include <numbers>

#include <lockstep/flow/math.hpp>
#include <lockstep/flow/random.hpp>
#include <lockstep/kernels/detail/special_functions.hpp>

namespace lockstep::kernels {

template <class Real>
struct Neutron {
  Real x, mu, energy;
  Like<Real, int> event;  ///< a NeutronStep::Event
};

/// One flight and collision of a neutron in a slab, in analogue Monte Carlo. It takes the depth x,
/// the cosine mu of the direction, and the energy. After a fission it follows one new neutron.
///
/// Cross sections are per length. Give every step another seed.
struct NeutronStep {
  enum Event : int { escaped, captured, scattered, excited, fissioned };

  std::uint64_t seed;
  double thickness;
  double mass;     ///< of a nucleus, in neutron masses
  double elastic;  ///< isotropic about the centre of mass, off a nucleus at rest
  double capture;  ///< at an energy of 1; it falls as 1 / speed

  double inelastic = 0;  ///< above the threshold, with an evaporation spectrum
  double threshold = 0;
  double temperature = 1;

  double fission = 0;  ///< with Watt's spectrum, exp(-E / a) sinh(sqrt(b E))
  double watt_a = 1;
  double watt_b = 0;

  template <class Flow, class Real>
  KOKKOS_FUNCTION Neutron<Real> operator()(Flow flow, Real x, Real mu, Real energy) const {
    const Real to_capture =
        flow.select(capture == 0, Real(0), Real(capture) / lockstep::sqrt(energy));
    const Real to_elastic = to_capture + Real(elastic);
    const Real to_inelastic =
        to_elastic + flow.select(energy > Real(threshold), Real(inelastic), 0);
    const Real total = to_inelastic + Real(fission);

    const auto flight = random_pair<Real>(flow, seed, 0);
    const Real end = x - mu * lockstep::log(flight[0]) / total;
    const Real fate = flight[1] * total;

    const auto escape = [&](auto f) {
      return Neutron<Real>{f.select(end < 0, 0, Real(thickness)), mu, energy, int{escaped}};
    };
    const auto collide = [&](auto outer) {
      const auto r = random_pair<Real>(outer, seed, 1);
      const Real cosine = 2 * r[0] - 1;
      const Real angle = Real(pi) * r[1];
      const auto excite = [&](auto f) {
        return Neutron<Real>{end, cosine, evaporated(f, energy - Real(threshold)), int{excited}};
      };
      const auto split = [&](auto f) {
        return Neutron<Real>{end, cosine, watt(f, angle), int{fissioned}};
      };
      return outer.match(
          when(fate < to_elastic, [&](auto) { return scatter(end, mu, energy, cosine, angle); }),
          when(fate < to_inelastic, excite), otherwise(split));
    };
    // A neutron without energy has an infinite cross section, and stays captured where it is.
    return flow.match(
        when(end < 0 || end > Real(thickness), escape),
        when(fate <= to_capture, [&](auto) { return Neutron<Real>{end, mu, 0, int{captured}}; }),
        otherwise(collide));
  }

 private:
  static constexpr double pi = std::numbers::pi;

  /// `centre` is the cosine of the deflection about the centre of mass.
  template <class Real>
  [[nodiscard]] LOCKSTEP_FLAT Neutron<Real> scatter(Real x, Real mu, Real energy, Real centre,
                                                    Real angle) const {
    const Real a(mass);
    const Real forward = a * centre + 1;
    const Real sideways_squared = a * a * (1 - centre) * (1 + centre);
    const Real speed_squared = forward * forward + sideways_squared;
    const Real across = lockstep::sqrt(sideways_squared * (1 - mu) * (1 + mu));
    const Real turned =
        (mu * forward + across * lockstep::cos(angle)) / lockstep::sqrt(speed_squared);
    return {x, lockstep::max(lockstep::min(turned, Real(1)), Real(-1)),
            energy * (speed_squared / ((a + 1) * (a + 1))), int{scattered}};
  }

  /// Samples E exp(-E / temperature) below the energy that is available. Each factor is kept below
  /// that energy, so more than half of the tries succeed.
  template <class Flow, class Real>
  [[nodiscard]] LOCKSTEP_FLAT Real evaporated(Flow flow, Real available) const {
    struct Try {
      Real energy;
      Like<Real, int> draw;
    };
    const Real reach = -Real(detail::expm1_below_zero(flow, -available / Real(temperature)));
    const auto sampled = flow.loop(64, Try{0, 2}, [&](auto f, Try& t) {
      const auto r = random_pair<Real>(f, seed, t.draw);
      const Real first = reach * r[0];
      const Real second = reach * r[1];
      // Just above the threshold, most of the logarithm is what rounding takes from the product.
      const Real product = (1 - first) * (1 - second);
      const Real lost =
          f.select(product > Real(0.5), 1 - product - (first + second * (1 - first)), 0);
      t = {-Real(temperature) * (lockstep::log(product) + lost), t.draw + 1};
      return t.energy <= available;
    });
    return lockstep::min(sampled.state.energy, available);
  }

  /// A Maxwellian neutron from a moving fragment has Watt's spectrum.
  template <class Flow, class Real>
  [[nodiscard]] LOCKSTEP_FLAT Real watt(Flow flow, Real angle) const {
    const auto sizes = random_pair<Real>(flow, seed, 2);
    const Real share = lockstep::cos(angle);
    const Real own = -(lockstep::log(sizes[0]) + share * share * lockstep::log(sizes[1]));
    const Real fragment(watt_a * watt_b / 4);  // both in units of watt_a
    const Real aim = 2 * random_pair<Real>(flow, seed, 3)[0] - 1;
    return Real(watt_a) * (own + fragment + 2 * aim * lockstep::sqrt(own * fragment));
  }
};

}  // namespace lockstep::kernels
