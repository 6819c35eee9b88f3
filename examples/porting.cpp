// The program of docs/start/tutorial.md: an ordinary Kokkos kernel, and the same kernel in
// Lockstep.

#include <algorithm>
#include <cmath>
#include <exception>
#include <iostream>
#include <random>

#include <lockstep/lockstep.hpp>

namespace {

using Field = Kokkos::View<double*>;

/// The temperature of a gas after one implicit step of radiative cooling.
void cool_plainly(const Field& before, const Field& dose, const Field& after) {
  Kokkos::parallel_for(
      "cool", before.size(), KOKKOS_LAMBDA(int i) {
        double t = before(i);
        for (int iteration = 0; iteration < 50; ++iteration) {
          double rate = 0;
          if (t < 1) {
            rate = std::pow(t, 2.5);
          } else if (t < 4) {
            rate = std::pow(t, -0.5);
          } else {
            rate = 0.25 * std::sqrt(t);
          }
          const double next = before(i) / (1 + dose(i) * rate / t);
          const bool settled = std::abs(next - t) < 1e-10 * t;
          t = next;
          if (settled) break;
        }
        after(i) = t;
      });
}

struct Cool {
  lockstep::LaneView<Field> before, dose, after;

  template <class Int>
  KOKKOS_FUNCTION void operator()(Int i) const {
    using Real = lockstep::Like<Int, double>;
    Real t = before(i);
    LOCKSTEP_FOR (int iteration = 0, iteration < 50, ++iteration) {
      Real rate = 0;
      LOCKSTEP_IF (t < 1) {
        rate = pow(t, 2.5);
      } else LOCKSTEP_IF (t < 4) {
        rate = pow(t, -0.5);
      } else {
        rate = 0.25 * sqrt(t);
      }
      const Real next = before(i) / (1 + dose(i) * rate / t);
      const auto settled = fabs(next - t) < 1e-10 * t;
      t = next;
      LOCKSTEP_IF (settled) LOCKSTEP_BREAK;
    }
    after(i) = t;
  }
};

/// The same as a function of one element, whose arms can be merged.
struct CoolOne {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real before, Real dose) const {
    using lockstep::otherwise, lockstep::when;
    const auto cooled = flow.loop(50, before, [&](auto f, Real& t) {
      const auto x = f.symbol(t);
      const Real rate = f.match(when(t < 1, [&](auto) { return lockstep::pow(x, 2.5); }),
                                when(t < 4, [&](auto) { return lockstep::pow(x, -0.5); }),
                                otherwise([&](auto) { return 0.25 * lockstep::sqrt(x); }));
      const Real next = before / (1 + dose * rate / t);
      const auto settled = lockstep::abs(next - t) < 1e-10 * t;
      t = next;
      return settled;
    });
    return cooled.state;
  }
};

bool agree(const Field& a, const Field& b) {
  const auto x = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), a);
  const auto y = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), b);
  const auto close = [](double u, double v) { return std::abs(u - v) < 1e-9 * v; };
  return std::equal(x.data(), x.data() + x.size(), y.data(), close);
}

void port(const Kokkos::DefaultExecutionSpace& space) {
  constexpr int cells = 10'000;
  const Field before("before", cells);
  const Field dose("dose", cells);
  const Field after("after", cells);
  const auto host_before = Kokkos::create_mirror_view(before);
  const auto host_dose = Kokkos::create_mirror_view(dose);
  std::mt19937 random(1);
  for (int i = 0; i < cells; ++i) {
    host_before(i) = 0.2 + 6 * std::ldexp(random(), -32);
    host_dose(i) = 0.2 * std::ldexp(random(), -32);
  }
  Kokkos::deep_copy(before, host_before);
  Kokkos::deep_copy(dose, host_dose);

  const auto in = lockstep::inputs(before, dose);
  const auto out = lockstep::outputs(after);
  const auto difference = lockstep::verify(space, CoolOne{}, in, out);
  std::cout << (difference ? difference->message : "all strategies agree") << '\n';
  std::cout << lockstep::profile(CoolOne{}, lockstep::inputs(host_before, host_dose),
                                 lockstep::outputs());
  std::cout << lockstep::reduced_equation(CoolOne{}, in);

  const Field original("original", cells);
  cool_plainly(before, dose, original);
  lockstep::for_each("cool", Kokkos::RangePolicy<>(space, 0, cells), lockstep::autotuned,
                     Cool{before, dose, after});
  std::cout << "the port " << (agree(after, original) ? "matches" : "differs from")
            << " the original\n";
  lockstep::transform("cool", space, lockstep::autotuned, CoolOne{}, in, out);
  std::cout << "the transform " << (agree(after, original) ? "matches" : "differs from") << " it\n";
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    port(Kokkos::DefaultExecutionSpace());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
