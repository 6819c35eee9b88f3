// Compares the strategies for a kernel of your own, on the CPU and on any GPU. Afterwards,
// `lockstep report drag.json --html drag.html` explains the results.

#include <exception>
#include <iostream>
#include <random>

#include <lockstep/compare/report.hpp>
#include <lockstep/lockstep.hpp>

namespace {

/// The drag coefficient of a sphere, by its Reynolds number.
struct Drag {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real re) const {
    return flow.match(
        lockstep::when(re < 1, [&](auto) { return 24 / re; }),
        lockstep::when(re < 1000,
                       [&](auto) { return 24 / re * (1 + 0.15 * lockstep::pow(re, 0.687)); }),
        lockstep::otherwise([&](auto) { return Real(0.44); }));
  }
};

template <class Space>
void compare_on(const Space& space, int particles, lockstep::Report& report) {
  const Kokkos::View<double*, Space> reynolds("Re", particles);
  const Kokkos::View<double*, Space> drag("drag", particles);
  const auto on_host = Kokkos::create_mirror_view(reynolds);
  std::mt19937 random(1);
  std::lognormal_distribution<double> spray(3, 4);
  for (int i = 0; i < particles; ++i) on_host(i) = spray(random);
  Kokkos::deep_copy(reynolds, on_host);

  report.compare("drag", "spray", space, Drag{}, lockstep::inputs(reynolds),
                 lockstep::outputs(drag));
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    lockstep::Report report;
    for (const int particles : {1000, 30'000}) {
      compare_on(Kokkos::DefaultHostExecutionSpace(), particles, report);
      if constexpr (!std::is_same_v<Kokkos::DefaultExecutionSpace,
                                    Kokkos::DefaultHostExecutionSpace>) {
        compare_on(Kokkos::DefaultExecutionSpace(), particles, report);
      }
    }
    std::cout << report;
    report.save("drag.json");
    return report.ok() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
