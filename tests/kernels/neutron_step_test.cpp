// Averages over many neutrons, against the physics.

#include <numeric>

#include <lockstep/kernels/neutron_step.hpp>

#include "support/catalogue.hpp"

namespace lockstep::test {
namespace {

using kernels::NeutronStep;

constexpr int neutrons = 40'000;

/// Whether a sample's mean is within five of its standard errors of `expected`.
bool has_mean(const std::vector<float>& sample, double expected) {
  const double mean = std::accumulate(sample.begin(), sample.end(), 0.0) / neutrons;
  double variance = 0;
  for (const double x : sample) variance += (x - mean) * (x - mean) / neutrons;
  return std::abs(mean - expected) <= 5 * std::sqrt(variance / neutrons) && variance > 0;
}

/// Calls check(x, mu, energy, event) after one step from x = 100, with mu = 0.5 and an energy of 4.
template <class Check>
void after_step(const NeutronStep& step, const Check& check) {
  const auto all = [](float value) { return std::vector<float>(neutrons, value); };
  for_each_strategy<4>(
      step, Columns<float, 3>{all(100), all(0.5), all(4)},
      [&](const Columns<float, 4>& out) { check(out[0], out[1], out[2], out[3]); });
}

using Sample = const std::vector<float>&;

TEST_SUITE("neutrons") {
  TEST_CASE("an absorber lets through what Beer's law says") {
    after_step({.seed = 1, .thickness = 101, .mass = 1, .elastic = 0, .capture = 1},
               [](Sample x, Sample, Sample, Sample event) {
                 static_assert(NeutronStep::escaped == 0 && NeutronStep::captured == 1);
                 CHECK(has_mean(event, 1 - std::exp(-1.0)));
                 CHECK(std::ranges::max(x) == 101);
               });
  }

  TEST_CASE("a captured neutron stays where it is") {
    const NeutronStep step{.seed = 1, .thickness = 9, .mass = 1, .elastic = 1, .capture = 1};
    const auto neutron = step(keyed(branching, 0), 4.0, 0.5, 0.0);
    CHECK(neutron.event == NeutronStep::captured);
    CHECK(neutron.x == 4);
  }

  TEST_CASE("elastic scattering has the mean free path, cosine and energy loss of theory") {
    after_step({.seed = 2, .thickness = 200, .mass = 2, .elastic = 0.5, .capture = 0},
               [](Sample x, Sample mu, Sample energy, Sample) {
                 CHECK(has_mean(x, 100 + 0.5 / 0.5));
                 CHECK(has_mean(mu, 0.5 * 2 / (3 * 2)));
                 CHECK(has_mean(energy, 4 * (1 + 1.0 / 9) / 2));
               });
  }

  TEST_CASE("evaporation and fission have their spectra's mean energies") {
    const NeutronStep inert{.seed = 3, .thickness = 200, .mass = 1, .elastic = 0, .capture = 0};
    NeutronStep excites = inert;
    excites.inelastic = 1;
    excites.threshold = 3;
    after_step(excites, [](Sample, Sample mu, Sample energy, Sample) {
      // The integrals of E^2 exp(-E) and of E exp(-E) up to 1.
      CHECK(has_mean(energy, (2 - 5 * std::exp(-1.0)) / (1 - 2 * std::exp(-1.0))));
      CHECK(has_mean(mu, 0));
    });
    NeutronStep splits = inert;
    splits.fission = 1;
    splits.watt_b = 2;
    after_step(splits, [](Sample, Sample, Sample energy, Sample event) {
      CHECK(has_mean(energy, 1.5 + 0.25 * 2));
      CHECK(std::ranges::count(event, NeutronStep::fissioned) == neutrons);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
