// Each kernel against a wider reference, in any units that its type can hold.

#include <lockstep/kernels/activation.hpp>
#include <lockstep/kernels/equation_of_state.hpp>
#include <lockstep/kernels/exact_riemann.hpp>
#include <lockstep/kernels/hllc.hpp>
#include <lockstep/kernels/j2_plasticity.hpp>
#include <lockstep/kernels/neutron_step.hpp>
#include <lockstep/kernels/piecewise_polynomial.hpp>
#include <lockstep/kernels/safeguarded_newton.hpp>

#include "support/catalogue.hpp"
#include "support/floats.hpp"
#include "support/sweep.hpp"

namespace lockstep::test {
namespace {

constexpr int cases = 3000;

/// Density, velocity and pressure on both sides. They differ by up to `spread` binades each way.
template <class Real>
Wides gas_states(Sizes<Real>& sizes, double spread) {
  const Wide rho = sizes.any();
  const Wide p = sizes.any();
  const Wide speed = std::sqrt(p / rho) * sizes.within(spread / 2);
  const auto velocity = [&] { return speed * sizes.between(-1, 1); };
  return {rho, velocity(), p, rho * sizes.within(spread), velocity(), p * sizes.within(spread)};
}

template <class Real>
std::array<double, 4> spreads() {
  return {2, 12, 40, Sizes<Real>::highest};
}

perf::Substance in_units(perf::Substance s, Wide density, Wide pressure) {
  using enum perf::Model;
  const auto scale = [](double& constant, Wide unit) {
    constant = static_cast<double>(constant * unit);
  };
  scale(s.rho0, density);
  if (s.model == mie_gruneisen) scale(s.k[0], std::sqrt(pressure / density));
  if (s.model != mie_gruneisen && s.model != gas) scale(s.k[0], pressure);
  if (s.model == gas || s.model == jwl || s.model == cochran_chan) scale(s.k[1], pressure);
  return s;
}

/// (x / root)^3 - 1, or its slope.
struct Cubic {
  bool is_slope;

  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real x, Real root) const {
    const Real ratio = x / root;
    return is_slope ? 3 * ratio * ratio / root : ratio * ratio * ratio - 1;
  }
};

/// On zeros, infinities, NaNs and the ends of the range, in any mix. The last output is
/// `converged`.
template <class Real, std::size_t Inputs, std::size_t Outputs, class Kernel>
void check_converged_is_finite(const Kernel& kernel) {
  const std::vector<Real> specials = special_values<Real>();
  Columns<Real, Inputs> in;
  for (std::size_t i = 0; i < Inputs; ++i) {
    for (const int pick : whole_numbers<int>(20'000, 0, static_cast<int>(specials.size()) - 1, i)) {
      in[i].push_back(in[i].size() % 2 == 0 ? specials[pick] : std::abs(specials[pick]));
    }
  }
  for_each_strategy<Outputs>(kernel, in, [](const Columns<Real, Outputs>& out) {
    int wrong = 0;
    for (const auto& column : out) {
      for (std::size_t c = 0; c < column.size(); ++c) {
        wrong += out.back()[c] == 1 && !std::isfinite(column[c]) ? 1 : 0;
      }
    }
    CHECK(wrong == 0);
    CHECK(std::ranges::count(out.back(), 1) > 100);
  });
}

TEST_SUITE("ranges") {
  TEST_CASE_TEMPLATE("activations are right to a few units of their own size", Real, float,
                     double) {
    Sizes<Real> sizes(1);
    Sweep<Real, 2> sweep;
    const auto reference = [](const Wides& in) {
      return activation(static_cast<int>(in[0]), in[1]);
    };
    const double last_exponent = 0.75 * Sizes<Real>::highest;
    for (int kind = 0; kind < 9; ++kind) {
      for (int i = 0; i < cases; ++i) {
        const Wides x{sizes.sign() * sizes.any(), sizes.between(-last_exponent, last_exponent),
                      sizes.between(-40, 40), sizes.sign() * sizes.within(6)};
        sweep.add({Wide(kind), x[i % 4]}, reference, 4, 2);
      }
    }
    sweep.template check<1>(WithIntegerFirst<kernels::Activation>{});
  }

  TEST_CASE_TEMPLATE("HLLC", Real, float, double) {
    Sizes<Real> sizes(2);
    for (const double spread : spreads<Real>()) {
      CAPTURE(spread);
      const auto gamma = static_cast<double>(sizes.between(1.1, 2));
      Sweep<Real, 10> sweep;
      while (sweep.size() < cases) {
        const Wides s = gas_states(sizes, spread);
        const auto along = [&](Wide u) { return u * sizes.between(-2, 2); };
        sweep.add(
            {s[0], s[1], along(s[1]), along(s[1]), s[2], s[3], s[4], along(s[4]), 0, s[5]},
            [&](const Wides& in) { return hllc(gamma, in); }, 8);
      }
      sweep.template check<5>(kernels::Hllc{gamma});
    }
  }

  TEST_CASE_TEMPLATE("the exact Riemann solver", Real, float, double) {
    Sizes<Real> sizes(3);
    for (const double spread : spreads<Real>()) {
      CAPTURE(spread);
      const auto gamma = static_cast<double>(sizes.between(1.1, 2));
      Sweep<Real, 6> sweep;
      while (sweep.size() < cases / 4) {
        sweep.add(
            gas_states(sizes, spread), [&](const Wides& in) { return exact_riemann(gamma, in); },
            64);
      }
      sweep.template check<5>(kernels::ExactRiemann{gamma});
    }
  }

  TEST_CASE_TEMPLATE("equations of state", Real, float, double) {
    Sizes<Real> sizes(4);
    std::vector<perf::Substance> substances;
    std::vector<kernels::Material> materials;
    Sweep<Real, 3> sweep;
    const auto reference = [&](const Wides& in) {
      return equation_of_state(substances.at(static_cast<std::size_t>(in[0])), in[1], in[2]);
    };
    while (sweep.size() < cases) {
      const Wide density = sizes.any();
      const Wide pressure = sizes.any();
      const perf::Substance s = in_units(
          perf::substances[substances.size() % perf::substances.size()], density, pressure);
      if (!Sizes<Real>::holds({s.rho0, 1024 * pressure, pressure / 2, 1024 * pressure / density,
                               pressure / density})) {
        continue;
      }
      substances.push_back(s);
      materials.push_back(perf::material_of(s));
      sweep.add({Wide(substances.size() - 1), s.rho0 * sizes.between(0.95, 1.4),
                 pressure / density * sizes.between(1, 4)},
                reference, 16, 1);
    }
    on_test_space([&]<class Space>(Space space) {
      using Eos = kernels::EquationOfState<Real, Space>;
      sweep.template check_on<2>(space, WithIntegerFirst<Eos>{Eos(space, materials)});
    });
  }

  TEST_CASE_TEMPLATE("the radial return", Real, float, double) {
    Sizes<Real> sizes(5);
    for (int metals = 0; metals < 60;) {
      const Wide unit = sizes.any();
      const Wides constants{80'000 * unit, 250 * unit, 500 * unit, 200 * unit, 30};
      if (!Sizes<Real>::holds({4 * constants[0], constants[3]})) continue;
      const double spread = spreads<Real>()[metals++ % 4];
      CAPTURE(spread);
      Sweep<Real, 7> sweep;
      while (sweep.size() < cases / 60) {
        const Wide load = 250 * unit * sizes.within(spread);
        if (!Sizes<Real>::holds({4 * load})) continue;  // which bounds the von Mises stress
        Wides in(7, metals % 3 == 0 ? 0 : sizes.between(0, 0.1));
        for (int i = 0; i < 6; ++i) in[i] = load * sizes.between(-1, 1);
        sweep.add(in, [&](const Wides& x) { return radial_return(constants, x); }, 16);
      }
      const std::vector<double> k(constants.begin(), constants.end());
      sweep.template check<8>(kernels::J2Plasticity{k[0], k[1], k[2], k[3], k[4]});
    }
  }

  TEST_CASE_TEMPLATE("interpolation in a table", Real, float, double) {
    Sizes<Real> sizes(6);
    for (int tables = 0; tables < 100; ++tables) {
      const Wide length = sizes.any() / 8;
      const Wide height = sizes.any() / 8;
      const auto held = [](Wide x) { return static_cast<double>(static_cast<Real>(x)); };
      const std::vector x{held(-7 * length), held(length), held(7 * length)};
      const std::vector y{held(height), held(-height), held(height / 3)};
      const auto line = [&](const Wides& in) {
        const int i = in[0] < x[1] ? 0 : 1;
        const Wide share = (in[0] - x[i]) / (Wide{x[i + 1]} - x[i]);
        return Answer{{y[i] + share * (Wide{y[i + 1]} - y[i])}, {height}};
      };
      if (!Sizes<Real>::holds({length, height})) continue;
      Sweep<Real, 1> sweep;
      while (sweep.size() < 20) sweep.add({length * sizes.between(-7, 7)}, line, 4);
      on_test_space([&]<class Space>(Space space) {
        sweep.template check_on<1>(space,
                                   kernels::PiecewisePolynomial<Real, Space>::through(space, x, y));
      });
    }
  }

  TEST_CASE_TEMPLATE("the root finder", Real, float, double) {
    Sizes<Real> sizes(7);
    Sweep<Real, 3> sweep;
    while (sweep.size() < cases) {
      const Wide root = sizes.sign() * sizes.any();
      sweep.add(
          {root * sizes.between(-30, 1), root * sizes.between(1, 30), root},
          [](const Wides& in) { return Answer{{in[2]}}; }, 8, 3);
    }
    sweep.template check<2>(kernels::SafeguardedNewton{Cubic{false}, Cubic{true}, 0.0});
  }

  TEST_CASE_TEMPLATE("a neutron's step is the same in any units", Real, float, double) {
    // Even powers of two scale every step exactly.
    const auto step_in = [](double length, double energy) {
      const kernels::NeutronStep step{1,
                                      4 * length,
                                      12,
                                      0.5 / length,
                                      0.25 * std::sqrt(energy) / length,
                                      0.5 / length,
                                      energy,
                                      energy,
                                      0.25 / length,
                                      energy,
                                      2 / energy};
      const auto all = [](double value) {
        return std::vector<Real>(500, static_cast<Real>(value));
      };
      Columns<Real, 4> out;
      on_test_space([&](auto space) {
        out = transformed<4>(space, flattened, step,
                             Columns<Real, 3>{all(2 * length), all(0.5), all(4 * energy)});
      });
      for (Real& x : out[0]) x /= static_cast<Real>(length);
      for (Real& e : out[2]) e /= static_cast<Real>(energy);
      return out;
    };
    const Columns<Real, 4> plain = step_in(1, 1);
    const int far = Sizes<Real>::highest * 3 / 4;
    for (const auto& [length, energy] : {std::pair{far, far}, {-far, -far}, {far, 0}, {0, -far}}) {
      CHECK(step_in(std::ldexp(1, length), std::ldexp(1, energy)) == plain);
    }
  }

  TEST_CASE_TEMPLATE("converged is never true beside a result that is not finite", Real, float,
                     double) {
    check_converged_is_finite<Real, 6, 5>(kernels::ExactRiemann{});
    check_converged_is_finite<Real, 7, 8>(kernels::J2Plasticity{80'000, 250, 500, 200, 30});
    check_converged_is_finite<Real, 3, 2>(
        kernels::SafeguardedNewton{Cubic{false}, Cubic{true}, 0.0});
  }
}

}  // namespace
}  // namespace lockstep::test
