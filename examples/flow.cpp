// A pressure with three regimes, computed in SIMD lanes on a CPU and as plain code on a GPU.

#include <cstdio>
#include <exception>

#include <lockstep/lockstep.hpp>

using Field = Kokkos::View<double*>;

struct Pressure {
  lockstep::LaneView<Field> rho, p;

  template <class Int>
  KOKKOS_FUNCTION void operator()(Int i) const {
    using Real = lockstep::Like<Int, double>;
    Real value = 0.4 * rho(i);
    LOCKSTEP_IF (rho(i) > 1) {
      value += pow(rho(i), 7) - 1;  // compressed
    } else LOCKSTEP_IF (rho(i) < 0.5) {
      value = 0;  // cavitated
    }
    p(i) = value;
  }
};

void compute() {
  constexpr int cells = 1000;
  const Field rho("rho", cells);
  const Field p("p", cells);
  Kokkos::parallel_for(cells, KOKKOS_LAMBDA(int i) { rho(i) = 0.002 * i; });
  lockstep::for_each("eos", Kokkos::RangePolicy<>(0, cells), lockstep::autotuned, Pressure{rho, p});
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), p);
  for (const int i : {100, 400, 600}) std::printf("p(%d) = %.2f\n", i, host(i));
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
