// Heat in a rod with cold ends, by implicit Euler: one factorisation, and a solve for each step.

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <exception>

#include <lockstep/dense/lu.hpp>

void cool() {
  constexpr int n = 99;
  constexpr double r = 100;  // dt / dx^2, for dt = dx = 0.01
  const Kokkos::View<double**> a("A", n, n);
  const auto host_a = Kokkos::create_mirror_view(a);
  for (int i = 0; i < n; ++i) {
    host_a(i, i) = 1 + 2 * r;
    if (i > 0) host_a(i, i - 1) = host_a(i - 1, i) = -r;
  }
  Kokkos::deep_copy(a, host_a);
  const Kokkos::View<double*> u("temperature", n);
  Kokkos::deep_copy(u, 1.0);

  const Kokkos::DefaultExecutionSpace space;
  const Kokkos::View<int*> pivots("pivots", n);
  lockstep::getrf(space, a, pivots);  // A becomes its LU factors
  for (int step = 0; step < 10; ++step) {
    lockstep::getrs(space, "N", a, pivots, u);  // u becomes the x of A x = u
  }
  space.fence();

  const auto host_u = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), u);
  std::printf("temperature in the middle at t = 0.1: %.3f\n", host_u(n / 2));
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    cool();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
