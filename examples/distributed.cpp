// Solves A x = b over MPI, where b is A times a vector of ones:  mpiexec -n 4 ./distributed

#include <Kokkos_Core.hpp>

#include <cstdio>

#include <lockstep/mpi/dense.hpp>

namespace mpi = lockstep::mpi;
using Matrix = mpi::Distributed<Kokkos::View<double**, Kokkos::LayoutLeft>>;

template <class Entry>
Matrix matrix_of(const mpi::Grid& grid, const mpi::Layout& layout, const Entry& entry) {
  const Matrix matrix{
      layout, decltype(Matrix::local)("local", grid.local_rows(layout), grid.local_cols(layout))};
  const auto host = Kokkos::create_mirror_view(matrix.local);
  for (int j = 0; j < host.extent_int(1); ++j) {
    for (int i = 0; i < host.extent_int(0); ++i) {
      host(i, j) = entry(grid.global_row(layout, i), grid.global_col(layout, j));
    }
  }
  Kokkos::deep_copy(matrix.local, host);
  return matrix;
}

void solve(int n) {
  const Kokkos::DefaultExecutionSpace space;
  const mpi::Grid grid(MPI_COMM_WORLD);
  const Matrix a =
      matrix_of(grid, {n, n, 64, 64}, [](auto i, auto j) { return 1 / (0.5 + i - j); });
  const Matrix ones = matrix_of(grid, {n, 1}, [](auto, auto) { return 1; });
  const Matrix x = matrix_of(grid, {n, 1}, [](auto, auto) { return 0; });

  mpi::gemm(space, grid, "N", "N", 1.0, a, ones, 0.0, x);
  mpi::gesv(space, grid, a, x, Kokkos::View<int*, Kokkos::HostSpace>("pivots", n));

  const auto own = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x.local);
  if (grid.row() == 0 && grid.col() == 0) std::printf("x(0) = %.9f\n", own(0, 0));
}

int main(int argc, char** argv) {
  int provided = 0;  // Kokkos and Lockstep run threads, but only this one calls MPI
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (provided < MPI_THREAD_FUNNELED) {
    std::fputs("this MPI does not allow threads\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  Kokkos::initialize(argc, argv);  // Kokkos gives each rank of a node its own GPU
  solve(500);
  Kokkos::finalize();
  MPI_Finalize();
}
