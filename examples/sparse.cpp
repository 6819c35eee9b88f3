// The net outflow of heat from each node of a chain, y = A x, where A is its graph Laplacian.

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <exception>
#include <vector>

#include <lockstep/sparse/spmv.hpp>

template <class T>
Kokkos::View<T*> on_device(const std::vector<T>& list) {
  const Kokkos::View<T*> view("list", list.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(list.data(), list.size()));
  return view;
}

void conduct() {
  const Kokkos::DefaultExecutionSpace space;
  const auto offsets = on_device<int>({0, 2, 5, 8, 10});  // row i starts at entry offsets(i)
  const auto columns = on_device<int>({0, 1, 0, 1, 2, 1, 2, 3, 2, 3});
  const auto values = on_device<double>({1, -1, -1, 2, -1, -1, 2, -1, -1, 1});
  const lockstep::CsrMatrix a(space, 4, offsets, columns, values);  // of 4 columns

  const auto x = on_device<double>({80, 40, 30, 10});
  const Kokkos::View<double*> y("y", 4);
  lockstep::spmv(space, 1.0, a, x, 0.0, y);  // y = 1 A x + 0 y
  space.fence();

  const auto host_y = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  std::printf("outflow: %g %g %g %g\n", host_y(0), host_y(1), host_y(2), host_y(3));
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    conduct();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
