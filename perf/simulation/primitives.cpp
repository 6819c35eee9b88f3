// From conserved to primitive variables in relativistic magnetohydrodynamics (Kastaun, Kalinani and
// Ciolfi, 2021). One root gives the bracket of another, and both are found by the Illinois method.

#include <array>

#include "simulation/ported.hpp"

namespace lockstep::perf {
namespace primitives {

constexpr double gamma = 4.0 / 3;
constexpr int most_iterations = 40;
constexpr double tolerance = 1e-12;
constexpr int side = 24;

/// The unknown is mu, the inverse of the enthalpy times the Lorentz factor.
template <class Real>
struct Equations {
  Real q, r2, b2, rb;  ///< energy, and the products of momentum and field, per unit of mass

  struct Guess {
    Real x, momentum2, heat, lorentz, internal;
  };

  [[nodiscard]] KOKKOS_FUNCTION Real momentum2(Real mu, Real x) const {
    return x * (r2 * x + mu * (1 + x) * rb * rb);
  }

  [[nodiscard]] KOKKOS_FUNCTION Real bracket_residual(Real mu) const {
    return mu * lockstep::sqrt(1 + momentum2(mu, 1 / (1 + mu * b2))) - 1;
  }

  [[nodiscard]] KOKKOS_FUNCTION Guess guess(Real mu) const {
    const Real x = 1 / (1 + mu * b2);
    const Real m2 = momentum2(mu, x);
    const Real heat = q - 0.5 * b2 - 0.5 * mu * mu * x * x * (b2 * r2 - rb * rb) - mu * m2;
    const Real v2 = lockstep::min(mu * mu * m2, 0.9999);
    const Real w = 1 / lockstep::sqrt(1 - v2);
    return {x, m2, heat, w, lockstep::max(w * heat + v2 * w * w / (1 + w), 1e-12)};
  }

  [[nodiscard]] KOKKOS_FUNCTION Real residual(Real mu) const {
    const Guess g = guess(mu);
    const Real enthalpy = 1 + gamma * g.internal;
    const Real nu = enthalpy * lockstep::max(1 / g.lorentz, (1 + g.heat) / (1 + g.internal));
    return mu - 1 / (nu + mu * g.momentum2);
  }
};

/// As its authors would write it.
struct Original {
  template <class Function>
  KOKKOS_FUNCTION static double root(const Function& f, double a, double b) {
    double at_a = f(a);
    double at_b = f(b);
    for (int n = 0; n < most_iterations && fabs(at_b) > tolerance; ++n) {
      const double next = (a * at_b - b * at_a) / (at_b - at_a);
      const double at_next = f(next);
      if (at_next * at_b < 0) {
        a = b;
        at_a = at_b;
      } else {
        at_a *= 0.5;
      }
      b = next;
      at_b = at_next;
    }
    return b;
  }
};

struct Port {
  template <class Function, class Real>
  KOKKOS_FUNCTION static Real root(const Function& f, Real a, Real b) {
    Real at_a = f(a);
    Real at_b = f(b);
    LOCKSTEP_FOR (int n = 0, n < most_iterations && fabs(at_b) > tolerance, ++n) {
      const Real next = (a * at_b - b * at_a) / (at_b - at_a);
      const Real at_next = f(next);
      LOCKSTEP_IF (at_next * at_b < 0) {
        a = b;
        at_a = at_b;
      } else {
        at_a *= 0.5;
      }
      b = next;
      at_b = at_next;
    }
    return b;
  }
};

/// `u` has mass, three momenta, energy and three fields, and `w` gets density, velocity and
/// pressure.
template <class Code, class Blocks>
struct Kernel {
  Blocks u, w;

  template <class Int>
  KOKKOS_FUNCTION void operator()(int m, int k, int j, Int i) const {
    using Real = Like<Int, double>;
    const Real mass = u(m, 0, k, j, i);
    const Real volume = 1 / mass;
    const Real scale = lockstep::sqrt(volume);
    Real r[3];
    Real b[3];
    Equations<Real> equations{u(m, 4, k, j, i) * volume, 0, 0, 0};
    LOCKSTEP_UNROLL
    for (int d = 0; d < 3; ++d) {
      r[d] = u(m, 1 + d, k, j, i) * volume;
      b[d] = u(m, 5 + d, k, j, i) * scale;
      equations.r2 += r[d] * r[d];
      equations.b2 += b[d] * b[d];
      equations.rb += r[d] * b[d];
    }
    const Real most =
        Code::root([&](Real mu) { return equations.bracket_residual(mu); }, Real(0), Real(1));
    const Real mu = Code::root([&](Real x) { return equations.residual(x); }, Real(0), most);

    const auto found = equations.guess(mu);
    const Real rho = mass / found.lorentz;
    w(m, 0, k, j, i) = rho;
    LOCKSTEP_UNROLL
    for (int d = 0; d < 3; ++d) {
      w(m, 1 + d, k, j, i) = mu * found.x * (r[d] + mu * equations.rb * b[d]);
    }
    w(m, 4, k, j, i) = (gamma - 1) * rho * found.internal;
  }
};

using State = std::array<double, 8>;

/// Density, velocity, pressure and field.
State primitive_at(bool is_shuffled, Index cell) {
  const auto field = [&](int n) {
    const auto at = [](Index cells) { return static_cast<double>(cells) / (4 * side); };
    return field_at(is_shuffled, n, cell, at(cell % side), at(cell / side % side),
                    at(cell / side / side));
  };
  const std::array<double, 3> u{2 * field(1), 2 * field(2), 2 * field(3)};
  const double w = std::sqrt(1 + u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
  return {std::exp(2 * field(0)),     u[0] / w,     u[1] / w,     u[2] / w,
          std::exp(2 * field(4) - 1), 2 * field(5), 2 * field(6), 2 * field(7)};
}

State conserved_of(const State& q) {
  const auto dot = [&](int a, int b) {
    return q[a] * q[b] + q[a + 1] * q[b + 1] + q[a + 2] * q[b + 2];
  };
  const double w2 = 1 / (1 - dot(1, 1));
  const double inertia = (q[0] + gamma / (gamma - 1) * q[4]) * w2 + dot(5, 5);
  State u = q;
  u[0] = q[0] * std::sqrt(w2);
  for (int d = 0; d < 3; ++d) u[1 + d] = inertia * q[1 + d] - dot(1, 5) * q[5 + d];
  u[4] = inertia - q[4] - 0.5 * (dot(5, 5) / w2 + dot(1, 5) * dot(1, 5)) - u[0];
  return u;
}

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  constexpr Index volume = Index{side} * side * side;
  const Index count = ceil_div(setup.size, volume);
  const Index cells = count * volume;
  const auto right = tabulated<State>(
      cells, [&](Index cell) { return primitive_at(setup.input == "shuffled", cell); });
  const auto conserved =
      to_view(space, tabulated<double>(8 * cells, [&](Index place) {
                return conserved_of(
                    right[place / (8 * volume) * volume + place % volume])[place / volume % 8];
              }));
  const auto results = new_array<double>(space, 5 * cells);

  using Blocks = Kokkos::View<double*****, Kokkos::LayoutRight, Space>;
  const Blocks u(conserved.data(), count, 8, side, side, side);
  const Blocks w(results.data(), count, 5, side, side, side);
  const auto policy = rows_of<4>(space, {0, 0, 0, 0}, {count, side, side, side});

  const std::string label = label_of("primitives", setup);
  const auto run = [&](const std::string& variant) {
    if (variant == "plain") Kokkos::parallel_for("plain", policy, Kernel<Original, Blocks>{u, w});
    with_strategy(variant, [&](auto strategy) {
      for_each(label, policy, strategy, Kernel<Port, LaneView<Blocks>>{u, w});
    });
  };
  const auto check = [&] {
    const std::vector<double> got = to_vector(space, results);
    return worst_error(5 * cells, 1e-8, [&](Index place) {
      const double wanted =
          right[place / (5 * volume) * volume + place % volume][place / volume % 5];
      return std::abs(got[place] - wanted) / (1 + std::abs(wanted));
    });
  };
  let_auto_choose(setup, label, run);
  const auto size = static_cast<double>(cells);
  return naming_choice(label, run_benchmark(space, setup,
                                            {size,
                                             "cell",
                                             {0, 64 * size, 40 * size},
                                             [&] { spoil(space, results); },
                                             {},
                                             run,
                                             check}));
}

}  // namespace primitives

Classic primitives_classic() {
  return {
      .name = "primitives",
      .variants = ported_variants,
      .inputs = {"physical", "shuffled"},
      .cpu_size = 50'000,
      .gpu_size = 4'000'000,
      .bytes_each = 280,
      .run = on_device_space([](const auto&... both) { return primitives::comparison(both...); })};
}

}  // namespace lockstep::perf
