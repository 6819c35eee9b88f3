// A branchy kernel run flattened, and a matrix product.

#include <exception>
#include <iostream>

#include <lockstep/lockstep.hpp>

namespace {

/// A gas that stiffens when it is compressed.
struct Pressure {
  double rho0;

  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real rho, Real e) const {
    return flow.branch(
        rho > rho0, [&](auto) { return rho * e + (rho - rho0) / rho0; },
        [&](auto) { return rho * e; });
  }
};

template <class View>
double first_entry(const View& view) {
  return *Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view).data();
}

void tour(const Kokkos::DefaultExecutionSpace& space) {
  const Kokkos::View<double*> rho("rho", 1000);
  const Kokkos::View<double*> e("e", 1000);
  const Kokkos::View<double*> p("p", 1000);
  Kokkos::deep_copy(space, rho, 0.25);
  Kokkos::deep_copy(space, e, 2.0);
  lockstep::transform("eos", space, lockstep::flattened, Pressure{1.0}, lockstep::inputs(rho, e),
                      lockstep::outputs(p));
  space.fence();
  std::cout << "p(0) = " << first_entry(p) << '\n';

  const Kokkos::View<double**> a("A", 256, 512);
  const Kokkos::View<double**> c("C", 256, 256);
  Kokkos::deep_copy(space, a, 1.0);
  lockstep::gemm(space, "N", "T", 1.0, a, a, 0.0, c);
  space.fence();
  std::cout << "C(0, 0) = " << first_entry(c) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    tour(Kokkos::DefaultExecutionSpace());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
