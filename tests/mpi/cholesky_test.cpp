#include "mpi/ranks.hpp"
#include "support/errors.hpp"
#include "support/systems.hpp"

namespace lockstep::test {
namespace {

/// The system after work(context, A, B), with both dealt out at random.
template <class T, class Work>
System<T> after_spreading(Random& random, const mpi::Grid& grid, System<T> system, Index block,
                          const Work& work) {
  const auto context = context_on<detail::EngineScalarOf<T>>(grid, {}, between(random, 0, 1) == 1);
  Holdings<T> holdings(grid, system.buffer);
  mpi::Layout layout = random_layout(random, grid, system.a, 1);
  layout.row_block = layout.col_block = block;
  holdings.add(system.a, layout);
  holdings.add(system.b, random_layout(random, grid, system.b, 9));
  holdings.run([&](const auto& own) { work(context, own[0], own[1]); });
  return system;
}

TEST_SUITE("mpi") {
  TEST_CASE_TEMPLATE("Cholesky keeps its bound and its triangle, for any block", T, double,
                     std::complex<float>) {
    Random random(1);
    for (const mpi::Grid& grid : all_grids()) {
      for (int turn = 0; turn < 6; ++turn) {
        const bool is_lower = turn % 2 == 0;
        const char* const uplo = is_lower ? "L" : "U";
        const Index n = between(random, 0, between(random, 0, 5) == 0 ? 2 : 40);
        System<T> before(random, n, n, between(random, 0, 5));
        const Exact whole = before.make_definite(is_lower);
        System<T> after = after_spreading(random, grid, before, between(random, 1, 14),
                                          [&](const auto& context, const auto& a, const auto& b) {
                                            if (turn < 2) {
                                              return distributed::posv(context, uplo, a, b);
                                            }
                                            distributed::potrf(context, uplo, a);
                                            distributed::potrs(context, uplo, read_only(a), b);
                                          });
        INFO("grid ", grid.rows(), " x ", grid.cols(), ", turn ", turn);
        CHECK(fault_of_cholesky(whole, after.exact(before.a), is_lower) == "");
        CHECK(fault_of_solution(whole, after.exact(before.b), before.exact(before.b), 30) == "");
        after.assign(before.b, before.exact(before.b));
        CHECK(after.has_changed_only_triangle(before, before.a, is_lower));
      }
    }
  }

  TEST_CASE("Cholesky's updates are cut into slices within blocks") {
    if (rank_count() != 2) return;
    Random random(2);
    System<float> before(random, 1200, 1200, 1);
    const Exact whole = before.make_definite(true);
    for (const mpi::Grid& grid : all_grids()) {
      if (grid.cols() > 1) continue;
      const System<float> after = after_spreading(
          random, grid, before, 100, [](const auto& context, const auto& a, const auto& b) {
            distributed::posv(context, "L", a, b);
          });
      CHECK(fault_of_solution(whole, after.exact(before.b), before.exact(before.b), 30) == "");
    }
  }

  TEST_CASE("all ranks learn of the first pivot that is not positive, or of a differing uplo") {
    Random random(3);
    for (const mpi::Grid& grid : all_grids()) {
      System<double> before(random, 20, 20, 2);
      static_cast<void>(before.make_definite(true));
      before(before.a, 10, 10) = before(before.a, 17, 17) = -1;
      const System<double> after = after_spreading(
          random, grid, before, 3, [](const auto& context, const auto& a, const auto& b) {
            CHECK(error_of<NotPositiveDefinite>([&] { distributed::posv(context, "L", a, b); }) ==
                  Has{"not positive in column 11"});
            if (rank_count() == 1) return;
            CHECK(error_of([&] { distributed::potrf(context, own_rank() == 0 ? "L" : "U", a); }) ==
                  Has{"uplo"});
          });
      CHECK(after.has_changed_only_triangle(before, before.a, true));
    }
  }
}

}  // namespace
}  // namespace lockstep::test
