// The friction factor of a smooth pipe, from two power laws that can share one call of pow.

#include <cstdio>
#include <exception>

#include <lockstep/lockstep.hpp>

struct Friction {
  double transition;

  template <class Flow, class Real>
  [[nodiscard]] KOKKOS_FUNCTION Real operator()(Flow flow, Real reynolds) const {
    const auto re = flow.symbol(reynolds);
    return flow.branch(
        reynolds < transition, [&](auto) { return 0.316 * lockstep::pow(re, -0.25); },
        [&](auto) { return 0.184 * lockstep::pow(re, -0.2); });
  }
};

void compute() {
  constexpr int pipes = 1000;
  const Kokkos::View<double*> reynolds("reynolds", pipes);
  const Kokkos::View<double*> friction("friction", pipes);
  Kokkos::parallel_for(pipes, KOKKOS_LAMBDA(int i) { reynolds(i) = 5000 + 100.0 * i; });

  lockstep::transform("friction", Kokkos::DefaultExecutionSpace(), lockstep::autotuned,
                      Friction{2e4}, lockstep::inputs(reynolds), lockstep::outputs(friction));

  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), friction);
  for (const int i : {0, 50, 950}) std::printf("Re = %d: f = %.4f\n", 5000 + 100 * i, host(i));
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    compute();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
