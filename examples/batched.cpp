// Differentiates u = x^2 on every element of a 1D mesh, with one matrix that all elements share.

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <exception>

#include <lockstep/dense/gemm_batched.hpp>

void differentiate() {
  constexpr int elements = 100;  // element e has its nodes at x = e, e + 0.5 and e + 1
  constexpr double weights[3][3] = {{-3, 4, -1}, {-1, 0, 1}, {1, -4, 3}};
  const Kokkos::View<double**> d("D", 3, 3);
  const Kokkos::View<double***> u("u", elements, 3, 1);  // element, node, field
  const auto host_d = Kokkos::create_mirror_view(d);
  const auto host_u = Kokkos::create_mirror_view(u);
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) host_d(i, j) = weights[i][j];
    for (int e = 0; e < elements; ++e) host_u(e, i, 0) = (e + 0.5 * i) * (e + 0.5 * i);
  }
  Kokkos::deep_copy(d, host_d);
  Kokkos::deep_copy(u, host_u);

  const Kokkos::DefaultExecutionSpace space;
  const Kokkos::View<double***> du("du/dx", elements, 3, 1);
  lockstep::gemm_batched(space, "N", "N", 1.0, d, u, 0.0, du);  // du(e) = D u(e), for every e
  space.fence();

  const auto slope = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), du);
  for (int i = 0; i < 3; ++i) std::printf("du/dx(%.1f) = %.1f\n", 7 + 0.5 * i, slope(7, i, 0));
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    differentiate();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
