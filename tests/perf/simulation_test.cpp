// The solvers of the simulation workloads, against what their papers prove.

#include <doctest/doctest.h>

#include <array>

#include "simulation/euler_flux.hpp"
#include "simulation/hlld.hpp"

namespace lockstep::test {
namespace {

void check_fluxes(const perf::mhd::Conserved<double>& got,
                  const perf::mhd::Conserved<double>& right) {
  using Numbers = std::array<double, 7>;
  for (std::size_t n = 0; n < 7; ++n) {
    CHECK(detail::bit_cast<Numbers>(got)[n] ==
          doctest::Approx(detail::bit_cast<Numbers>(right)[n]).epsilon(1e-12));
  }
}

TEST_SUITE("simulation") {
  TEST_CASE_TEMPLATE("HLLC keeps a moving contact with shear exactly", Code, perf::euler::Original,
                     perf::euler::Port) {
    for (const double u : {-3.0, -0.3, 0.3, 3.0}) {
      const auto flux = Code::template hllc<double>({1, u, 2, 0.7}, {0.25, u, -1, 0.7});
      const auto [rho, v] = u > 0 ? std::array{1.0, 2.0} : std::array{0.25, -1.0};
      CHECK(flux.mass == doctest::Approx(rho * u));
      CHECK(flux.along == doctest::Approx(rho * u * u + 0.7));
      CHECK(flux.across == doctest::Approx(rho * u * v));
      CHECK(flux.energy == doctest::Approx(u * (3.5 * 0.7 + 0.5 * rho * (u * u + v * v))));
    }
  }

  TEST_CASE_TEMPLATE("HLLD keeps a contact and a rotational discontinuity exactly", Code,
                     perf::mhd::Original, perf::mhd::Port) {
    using Side = perf::mhd::Side<double>;
    for (const double u : {-5.0, -1.2, -0.4, 0.4, 1.2, 5.0}) {
      const Side light({1, u, 0.2, 0.1, 1, 0.6, 0.8}, 1);
      const Side heavy({3, u, 0.2, 0.1, 1, 0.6, 0.8}, 1);
      check_fluxes(Code::hlld(light, heavy), (u > 0 ? light : heavy).flux());
      // The field turns, and the velocity with it, in a wave of the speed u + direction.
      for (const double direction : {-1.0, 1.0}) {
        const Side turned({1, u, 0.2 + direction * 1.4, 0.1 + direction * 0.2, 1, -0.8, 0.6}, 1);
        check_fluxes(Code::hlld(light, turned), (u + direction > 0 ? light : turned).flux());
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::test
