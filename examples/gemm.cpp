// The mass matrix M = V^T V / n of the basis 1, x, x^2 on [0, 1], by the midpoint rule.

#include <Kokkos_Core.hpp>

#include <cmath>
#include <cstdio>
#include <exception>

#include <lockstep/dense/gemm.hpp>

void integrate() {
  constexpr int n = 1000;
  const Kokkos::View<double**> v("V", n, 3);  // a row for each point, a column for each function
  const auto host_v = Kokkos::create_mirror_view(v);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < 3; ++j) host_v(i, j) = std::pow((i + 0.5) / n, j);
  }
  Kokkos::deep_copy(v, host_v);

  // C = alpha op(A) op(B) + beta C, where "T" transposes A and "N" takes B as it is.
  const Kokkos::DefaultExecutionSpace space;
  const Kokkos::View<double**> m("M", 3, 3);
  lockstep::gemm(space, "T", "N", 1.0 / n, v, v, 0.0, m);
  space.fence();

  const auto host_m = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), m);
  for (int i = 0; i < 3; ++i) {
    std::printf("%.3f %.3f %.3f\n", host_m(i, 0), host_m(i, 1), host_m(i, 2));
  }
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    integrate();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
