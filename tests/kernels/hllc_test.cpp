#include <doctest/doctest.h>

#include <algorithm>

#include <lockstep/kernels/hllc.hpp>

#include "flow/gas.hpp"
#include "support/catalogue.hpp"

namespace lockstep::test {
namespace {

struct Gas {
  double rho, u, p;
};

/// Godunov's first-order scheme on [0, 1], with the jump in the middle.
std::vector<Gas> shock_tube(Gas left, Gas right, int cells, double duration) {
  std::vector<Gas> gas(cells, left);
  std::fill(gas.begin() + cells / 2, gas.end(), right);
  const int steps = 3 * static_cast<int>(duration * cells);
  const double ratio = duration / steps * cells;
  const auto flux = [&](int face) {
    const Gas l = gas[std::max(face - 1, 0)];
    const Gas r = gas[std::min(face, cells - 1)];
    return kernels::Hllc{}(branching, l.rho, l.u, 0.0, 0.0, l.p, r.rho, r.u, 0.0, 0.0, r.p);
  };
  for (int step = 0; step < steps; ++step) {
    auto in = flux(0);
    for (int cell = 0; cell < cells; ++cell) {
      const auto out = flux(cell + 1);
      Gas& g = gas[cell];
      const double momentum = g.rho * g.u + ratio * (in[1] - out[1]);
      const double energy = g.p / 0.4 + g.rho * g.u * g.u / 2 + ratio * (in[4] - out[4]);
      g.rho += ratio * (in[0] - out[0]);
      g.u = momentum / g.rho;
      g.p = 0.4 * (energy - momentum * g.u / 2);
      in = out;
    }
  }
  return gas;
}

TEST_SUITE("hllc") {
  TEST_CASE_TEMPLATE("agrees with the textbook form in all four arms", Real, float, double) {
    static constexpr double gamma = 5.0 / 3;
    const perf::HostMatrix states = perf::flow_inputs(problem_named("hllc"), "shuffled", 3001);
    Columns<Real, 10> faces;
    std::vector<perf::FlowAnswer> answers;
    std::array<int, 4> taken{};
    for (Index i = 0; i < states.rows(); ++i) {
      perf::FlowInputs face = perf::inputs_of_element(states, i);
      for (std::size_t q = 0; q < face.size(); ++q) face[q] = faces[q].emplace_back(face[q]);
      ++taken.at(static_cast<int>(answers.emplace_back(perf::hllc_flux(face, gamma)).path));
    }
    CHECK(std::ranges::min(taken) > 500);

    for_each_strategy<5>(kernels::Hllc{gamma}, faces, [&](const Columns<Real, 5>& fluxes) {
      int wrong = 0;
      for (std::size_t i = 0; i < answers.size(); ++i) {
        const double tolerance = 8 * std::numeric_limits<Real>::epsilon() * answers[i].scales[0];
        for (std::size_t q = 0; q < 5; ++q) {
          wrong += std::abs(fluxes[q][i] - answers[i].outputs[q]) <= tolerance ? 0 : 1;
        }
      }
      CHECK(wrong == 0);
    });
  }

  TEST_CASE("a contact at rest lets nothing through but pressure") {
    const Columns<double, 10> face{{{1}, {0}, {3}, {4}, {2}, {8}, {0}, {-3}, {1}, {2}}};
    for_each_strategy<5>(kernels::Hllc{}, face, [](const Columns<double, 5>& flux) {
      CHECK(flux == Columns<double, 5>{{{0}, {2}, {0}, {0}, {0}}});
    });
  }

  TEST_CASE_TEMPLATE("gases that part into a near vacuum", Real, float, double) {
    const Columns<Real, 10> faces{{{1, 1},
                                   {-1, -100},
                                   {0, 0},
                                   {0, 0},
                                   {1e-35, 1e-12},
                                   {1, 1},
                                   {1, 100},
                                   {0, 0},
                                   {0, 0},
                                   {1e-35, 1e-12}}};
    for_each_strategy<5>(kernels::Hllc{}, faces, [](const Columns<Real, 5>& flux) {
      CHECK(flux[1][0] == near(-3.74e-18, 0.002));
      CHECK(flux[1][1] == near(-1.18e-4, 0.004));
      for (const int other : {0, 2, 3, 4}) CHECK(flux[other] == std::vector<Real>{0, 0});
    });
  }

  TEST_CASE("a shock tube converges to the exact solution of Sod's problem") {
    const std::vector<Gas> gas = shock_tube({1, 0, 1}, {0.125, 0, 0.1}, 800, 0.2);
    for (const auto& [cell, rho] : {std::pair{470, 0.42632}, std::pair{620, 0.26557}}) {
      const Gas star = gas[cell];
      const double exact_rho = rho;
      CHECK(star.p == near(0.30313, 0.01));
      CHECK(star.u == near(0.92745, 0.01));
      CHECK(star.rho == near(exact_rho, 0.01));
    }
  }
}

}  // namespace
}  // namespace lockstep::test
