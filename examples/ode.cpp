// Robertson's stiff reactions in every cell, at a speed that differs between cells.

#include <cstdio>
#include <exception>

#include <lockstep/ode/integrate.hpp>

using Field = Kokkos::View<double*>;

struct Reactions {
  static constexpr int unknowns = 3;
  lockstep::ConstLaneView<Field> speed;

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int cell, Real /*t*/, const Real* y, Real* dydt) const {
    dydt[0] = speed(cell) * (1e4 * y[1] * y[2] - 0.04 * y[0]);
    dydt[2] = speed(cell) * 3e7 * y[1] * y[1];
    dydt[1] = -dydt[0] - dydt[2];
  }
};

void react() {
  constexpr int cells = 1000;
  const Field speed("speed", cells);
  const Kokkos::View<double**> y("y", cells, 3);
  Kokkos::parallel_for(
      cells, KOKKOS_LAMBDA(int cell) {
        speed(cell) = 0.002 * cell;
        y(cell, 0) = 1;
      });

  // The records carry each cell's step size from one call to the next.
  const Kokkos::View<lockstep::OdeRecord*> records("records", cells);
  for (int step = 0; step < 4; ++step) {
    lockstep::integrate("react", Kokkos::DefaultExecutionSpace(), Reactions{speed}, y, 10.0 * step,
                        10.0 * (step + 1), {.relative = 1e-6, .absolute = 1e-12}, records);
  }

  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  for (const int cell : {0, 50, 500}) {
    std::printf("cell %3d: %.4f %.3e %.4f\n", cell, host(cell, 0), host(cell, 1), host(cell, 2));
  }
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    react();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
