// The principal stresses of every cell, and then a small system for each, inside the user's kernel.

#include <cstdio>
#include <exception>

#include <lockstep/lockstep.hpp>

using Field = Kokkos::View<double**>;

struct Cells {
  lockstep::LaneView<Field> results;

  template <class Int>
  KOKKOS_FUNCTION void operator()(Int cell) const {
    using Real = lockstep::Like<Int, double>;  // a double on a GPU, and SIMD lanes on a CPU
    const Real shear = 0.5 * cell;
    Real stress[3][3] = {{2, shear, 0}, {shear, 2, 0}, {0, 0, 5}};
    Real principal[3];
    lockstep::syev_in_thread(stress, principal);  // stress now holds the directions

    Real jacobian[2][2] = {{0, 1}, {2, shear}};
    Real step[2] = {principal[0], principal[2]};
    LOCKSTEP_IF (lockstep::gesv_in_thread(jacobian, step) == 0) {
      results(cell, 0) = step[0];
      results(cell, 1) = step[1];
    }
  }
};

void compute() {
  const Field results("results", 100, 2);
  lockstep::for_each("cells", Kokkos::RangePolicy<>(0, 100), lockstep::autotuned, Cells{results});
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), results);
  for (const int cell : {0, 2, 10}) {
    std::printf("cell %d: %.2f %.2f\n", cell, host(cell, 0), host(cell, 1));
  }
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
