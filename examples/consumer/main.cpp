// The smallest program that uses Lockstep. It fails if the product is wrong.

#include <exception>
#include <iostream>

#include <lockstep/lockstep.hpp>

static_assert(LOCKSTEP_VERSION >= 100, "this program needs Lockstep 0.1 or later");

int main(int argc, char** argv) {
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    const Kokkos::View<double**> a("A", 300, 200);
    const Kokkos::View<double**> c("C", 300, 300);
    Kokkos::deep_copy(a, 0.5);
    const lockstep::GemmInfo info = lockstep::gemm("N", "T", 1.0, a, a, 0.0, c);
    const double corner = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), c)(299, 299);
    std::cout << "Lockstep " << lockstep::version() << " on " << info.engine << ": " << corner
              << '\n';
    return corner == 50 ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
