#include <numbers>

#include <lockstep/kernels/equation_of_state.hpp>
#include <lockstep/kernels/j2_plasticity.hpp>

#include "flow/solids.hpp"
#include "kernels/references.hpp"
#include "support/catalogue.hpp"
#include "support/errors.hpp"

namespace lockstep::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using kernels::Material;

TEST_SUITE("solids") {
  TEST_CASE("every model has its textbook pressure, and the sound speed of its isentrope") {
    const kernels::EquationOfState<double, Host> eos(Host(), perf::materials());
    perf::Random r(1);
    for (int trial = 0; trial < 400; ++trial) {
      const int material = trial % static_cast<int>(perf::substances.size());
      const perf::Substance& substance = perf::substances[material];
      const double rho = substance.rho0 * r.between(0.9, 1.4);
      const double e = r.between(1, 4);
      const Wides right = equation_of_state(substance, rho, e).values;
      const Wide p = right[0];
      const auto c = static_cast<double>(right[1]);

      const auto found = eos(branching, material, rho, e);
      CAPTURE(material);
      CHECK(std::abs(found.p - p) <= 1e-14 * rho * c * c);
      CHECK(found.c == near(c, 1e-8));
    }
  }

  TEST_CASE("an unknown material gives NaN, and a meaningless one is refused") {
    const kernels::EquationOfState<double, Host> eos(Host(), {Material::ideal_gas(1.5)});
    CHECK(eos(branching, 0, 2.0, 3.0).p == 3);
    CHECK(std::isnan(eos(branching, 1, 2.0, 3.0).p));
    CHECK(std::isnan(eos(branching, -1'000'000, 2.0, 3.0).c));
    CHECK(error_of([] { Material::ideal_gas(1); }) ==
          Has{"ideal_gas: gamma is 1; it must be finite and above 1"});
    CHECK(error_of([] { Material::vinet(8, NAN, 4); }) == Has{"vinet: k0 is nan"});
  }

  TEST_CASE("in pure shear with linear hardening, the return has a closed form") {
    const kernels::J2Plasticity metal{
        .shear_modulus = 100, .yield_stress = 3, .linear_hardening = 60};
    const double root3 = std::numbers::sqrt3;
    const auto state = metal(branching, 7.0, 7.0, 7.0, 21 / root3, 0.0, 0.0, 0.0);
    CHECK(state.converged);
    CHECK(state.plastic_strain == near(0.05, 1e-14));
    CHECK(state.stress[3] == near(6 / root3, 1e-14));
    CHECK(state.stress[0] == near(7, 1e-15));
    CHECK(metal(branching, 7.0, 7.0, 7.0, 1.0, 0.0, 0.0, 0.0).stress[3] == 1);
    CHECK_FALSE(metal(branching, std::nan(""), 0.0, 0.0, 0.0, 0.0, 0.0, 0.0).converged);
  }

  TEST_CASE("a plastic stress lands on the yield surface that its strain has hardened") {
    const kernels::J2Plasticity steel{80'000, 250, 500, 200, 30};
    perf::Random r(1);
    for (int trial = 0; trial < 200; ++trial) {
      const double load = std::pow(10, r.between(2.7, 5));
      const double before = r.between(0, 0.1);
      const auto [s, a, converged] = steel(branching, load, 0.0, 0.0, 0.0, 0.0, 0.0, before);
      CHECK(converged);
      CHECK(s[0] - s[1] == near(250 + 500 * a + 200 * (1 - std::exp(-30 * a)), 1e-12));
      CHECK(load - (s[0] - s[1]) == near(3 * 80'000 * (a - before), 1e-11));
    }
  }

  TEST_CASE("in float") {
    on_test_space([]<class Space>(Space space) {
      using Eos = kernels::EquationOfState<float, Space>;
      check_in_float<3, 2>(space, "eos", WithIntegerFirst<Eos>{Eos(space, perf::materials())});
      check_in_float<7, 8>(space, "j2", kernels::J2Plasticity{80'000, 250, 500, 200, 30});
    });
  }
}

}  // namespace
}  // namespace lockstep::test
