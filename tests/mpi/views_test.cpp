// The public routines, on Views.

#include <Kokkos_DynRankView.hpp>

#include <lockstep/mpi/dense.hpp>

#include "mpi/ranks.hpp"
#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

template <class Space>
void check_descriptors_data(const Space& space, const GemmOptions& options) {
  constexpr int n = 37;
  const mpi::Grid grid(world());
  const int descriptor[9] = {1, 0, n, n, 4, 4, grid.rows() - 1, 0, n + 3};
  const auto layout = mpi::Layout::of_descriptor(descriptor);
  const std::vector<Index> rows = dealt_to(grid.row(), grid.rows(), n, 4, grid.rows() - 1);
  const std::vector<Index> cols = dealt_to(grid.col(), grid.cols(), n, 4, 0);
  const auto array_of = [&](const auto& entry) {
    std::vector<double> array(descriptor[8] * cols.size());
    for (std::size_t e = 0; e < rows.size() * cols.size(); ++e) {
      const std::size_t j = e / rows.size();
      array[e % rows.size() + j * descriptor[8]] = entry(rows[e % rows.size()], cols[j]);
    }
    return array;
  };
  using Local = Kokkos::View<double**, Kokkos::LayoutLeft, typename Space::memory_space,
                             Kokkos::MemoryUnmanaged>;
  const auto wrap = [&](const auto& array) {
    return mpi::Distributed{layout, Local(array.data(), descriptor[8], cols.size())};
  };

  // A is twice a cyclic shift, so all is exact.
  const auto x_at = [](Index i, Index j) { return static_cast<double>(i + 100 * j); };
  const auto a =
      to_view(space, array_of([](Index i, Index j) { return j == (i + 5) % n ? 2.0 : 0.0; }));
  const auto x = to_view(space, array_of(x_at));
  const auto b = to_view(space, array_of(x_at));
  const Kokkos::View<int*, Kokkos::HostSpace> pivots("pivots", n);
  mpi::gemm(space, grid, "N", "N", 1.0, wrap(a), wrap(x), 0.0, wrap(b), options);
  CHECK(to_vector(space, b) ==
        array_of([&](Index i, Index j) { return 2 * x_at((i + 5) % n, j); }));
  mpi::gesv(space, grid, wrap(a), wrap(b), pivots, options);
  CHECK(to_vector(space, b) == array_of(x_at));
  mpi::getrs(space, grid, "T", wrap(a), pivots, wrap(b), options);
  CHECK(to_vector(space, b) ==
        array_of([&](Index i, Index j) { return x_at((i + 5) % n, j) / 2; }));
  mpi::getrf(space, grid, wrap(a), pivots, options);  // of its own factors, which are diagonal
  CHECK(pivots(0) == 1);

  // From 256 I, each factorisation leaves the root.
  const auto definite =
      to_view(space, array_of([](Index i, Index j) { return i == j ? 256.0 : 0.0; }));
  mpi::potrf(space, grid, "L", wrap(definite), options);
  mpi::posv(space, grid, "U", wrap(definite), wrap(x), options);
  mpi::potrs(space, grid, "L", wrap(definite), wrap(x), options);
  CHECK(to_vector(space, x) == array_of([&](Index i, Index j) { return x_at(i, j) / 256; }));
}

TEST_SUITE("mpi") {
  TEST_CASE("ScaLAPACK's arrays are used in place, by the tuned and the portable engines") {
    on_test_space([](const auto& space) {
      check_descriptors_data(new_instance(space), {});
      check_descriptors_data(new_instance(space), {.algorithm = Algorithm::portable});
    });
  }

  TEST_CASE("a DynRankView of the wrong rank on one process is an error on all") {
    using Local = Kokkos::DynRankView<double, Kokkos::HostSpace>;
    const Kokkos::DefaultHostExecutionSpace space;
    const mpi::Grid grid(world());
    const int descriptor[9] = {1, 0, 4, 4, 2, 2, 0, 0, 4};
    const auto layout = mpi::Layout::of_descriptor(descriptor);
    const bool is_last = own_rank() == rank_count() - 1;
    const mpi::Distributed good{layout, Local("good", 4, 4)};
    const mpi::Distributed bad{layout, is_last ? Local("bad", 4, 4, 4) : Local("bad", 4, 4)};
    const Kokkos::View<int*, Kokkos::HostSpace> pivots("pivots", 4);
    CHECK(error_of([&] { mpi::gemm(space, grid, "N", "N", 1.0, good, good, 0.0, bad); }) ==
          Has{"has rank 3"});
    CHECK(error_of([&] { mpi::gesv(space, grid, good, bad, pivots); }) == Has{"has rank 3"});
  }
}

}  // namespace
}  // namespace lockstep::test
