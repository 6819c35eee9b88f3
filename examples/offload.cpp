// Two steps of a random walk on a ring: squares a host matrix, on the GPU if that is faster.

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <exception>

#include <lockstep/dense/gemm.hpp>

void square() {
  constexpr int n = 400;
  const Kokkos::View<double**, Kokkos::HostSpace> once("one step", n, n);
  const Kokkos::View<double**, Kokkos::HostSpace> twice("two steps", n, n);
  for (int i = 0; i < n; ++i) {
    once(i, (i + n - 1) % n) = 0.25;
    once(i, i) = 0.5;
    once(i, (i + 1) % n) = 0.25;
  }

  // Take at most 1 GiB of the GPU's memory. With no GPU, the CPU computes the product.
  const lockstep::Offload offload{.when = lockstep::Offload::if_faster, .memory = 1 << 30};
  lockstep::gemm("N", "N", 1.0, once, once, 0.0, twice, {.offload = offload});

  // The result is complete when the call returns.
  for (int j = 0; j < 3; ++j) std::printf("from 0 to %d: %.4f\n", j, twice(0, j));
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    square();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
