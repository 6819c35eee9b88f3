#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "inspect/scaling.hpp"
#include "mpi/interposer.hpp"
#include "mpi/ranks.hpp"

namespace lockstep::test {
namespace {

template <class T>
std::array<mpi::Layout, 3> any_layouts(Random& random, const mpi::Grid& grid,
                                       const Problem<T>& problem) {
  return {random_layout(random, grid, problem.a, 12), random_layout(random, grid, problem.b, 12),
          random_layout(random, grid, problem.c, 12)};
}

/// The bytes of workspace that a square product takes on this rank.
std::size_t workspace_on(const mpi::Grid& grid, Index n) {
  const mpi::Layout layout{n, n, 1, 1};
  const Index rows = grid.local_rows(layout);
  const Index cols = grid.local_cols(layout);
  // Unwritten memory takes no room, and the first launch ends the call.
  const detail::Allocator allocator = device().processor().allocator();
  const auto memory = allocator.allocate(allocator.instance, 2 * rows * cols * sizeof(float));
  const distributed::Spread<float> a{layout,
                                     {static_cast<float*>(memory.get()), rows, cols, {1, rows}}};
  const distributed::Spread<float> c{layout, {a.local.data + rows * cols, rows, cols, {1, rows}}};
  Saboteur saboteur;
  saboteur.aim_at(0);
  const ProductProxy<float> proxy(*context_with<float>().backend->engine, saboteur);
  Workspace workspace;
  auto context = context_with<float>(nullptr, {.workspace = &workspace}, &proxy);
  CHECK_THROWS(distributed::gemm<float>({grid, [&] { return context; }}, "N", "N", 1, read_only(a),
                                        read_only(a), 0, c));
  return workspace.bytes();
}

TEST_SUITE("mpi") {
  TEST_CASE("a grid finds each rank's entries as dealing does") {
    Random random(1);
    for (const mpi::Grid& grid : all_grids()) {
      const bool by_rows = grid.order() == mpi::Grid::row_major;
      CHECK(own_rank() == (by_rows ? grid.row() * grid.cols() + grid.col()
                                   : grid.col() * grid.rows() + grid.row()));
      for (int turn = 0; turn < 50; ++turn) {
        const mpi::Layout layout =
            random_layout(random, grid, {0, between(random, 0, 40), between(random, 0, 40), {}}, 9);
        std::vector<Index> rows(grid.local_rows(layout));
        std::vector<Index> cols(grid.local_cols(layout));
        for (Index i = 0; i < std::ssize(rows); ++i) rows[i] = grid.global_row(layout, i);
        for (Index j = 0; j < std::ssize(cols); ++j) cols[j] = grid.global_col(layout, j);
        CHECK(rows ==
              dealt_to(grid.row(), grid.rows(), layout.rows, layout.row_block, layout.row_source));
        CHECK(cols ==
              dealt_to(grid.col(), grid.cols(), layout.cols, layout.col_block, layout.col_source));
      }
    }
    const mpi::Grid usual(world());
    CHECK(usual.rows() == (rank_count() == 4 || rank_count() == 6 ? 2 : 1));
    CHECK(mpi::gpu_of_rank(world()).has_value() == detail::gpu::obstacle().empty());
  }

  TEST_CASE_TEMPLATE("any layouts give the product, with ragged edges and empty ranks", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(2);
    for (const mpi::Grid& grid : all_grids()) {
      for (int turn = 0; turn < 10; ++turn) {
        const auto extent = [&] { return between(random, 0, between(random, 0, 4) == 0 ? 2 : 30); };
        const Index k = turn % 3 == 0 ? between(random, 257, 800) : extent();  // several steps
        auto problem = varied_problem<T>(random, {extent(), extent(), k}, Layouts::dense);
        if (turn == 7) problem.alpha = 0;
        INFO("grid ", grid.rows(), " x ", grid.cols(), ", turn ", turn);
        const auto context = context_on<detail::EngineScalarOf<T>>(grid, {}, turn % 2 == 1);
        CHECK(Reference(problem).fault(
                  multiply_on(context, problem, any_layouts(random, grid, problem))) == "");
      }
    }
  }

  TEST_CASE("on integers, the standard product and Strassen's equal that of one process") {
    Random random(3);
    for (const mpi::Grid& grid : all_grids()) {
      // The second is wide enough for its updates to be cut into slices.
      for (const detail::Shape shape :
           {detail::Shape{75, 83, 1100}, {15, 1100 * Index{grid.cols()}, 29}}) {
        auto problem = varied_problem<double>(random, shape, Layouts::dense);
        round_to_integers(problem);
        problem.alpha = -2;
        const auto layouts = any_layouts(random, grid, problem);
        const std::vector<double> alone = engines<double>().front().solve(problem);
        for (const GemmOptions& options : {GemmOptions{}, strassen(2)}) {
          GemmInfo info;
          CHECK(std::ranges::equal(
              multiply_on(context_on<double>(grid, options), problem, layouts, &info), alone,
              same_number<double>));
          if (shape.m == 75 && grid.local_rows(layouts[2]) >= 4 &&
              grid.local_cols(layouts[2]) >= 4) {
            CHECK(info.strassen_depth == options.strassen_depth);
          }
        }
      }
    }
  }

  TEST_CASE("each rank sends the bytes that the model counts, by either algorithm") {
    Random random(4);
    for (const mpi::Grid& grid : all_grids()) {
      for (int turn = 0; turn < 6; ++turn) {
        const detail::Shape shape{between(random, 1, 50), between(random, 1, 50),
                                  between(random, 1, 700)};
        const Index block = between(random, 1, 20);
        const auto problem = random_problem<double>(random, shape);
        take_traffic();
        multiply_on(context_on<double>(grid, turn % 2 == 0 ? GemmOptions{} : strassen(1)), problem,
                    square_blocks(problem, block));
        const Traffic sent = take_traffic();
        CHECK(sent.bytes_from_gpu == (plays_gpu_aware_mpi() ? sent.bytes : 0));
        CHECK(sent.bytes == inspect::scaling::bytes_sent({shape}, {grid.rows(), grid.cols(), block},
                                                         grid.row(), grid.col()));
      }
    }
  }

  TEST_CASE("the panels of a large product take at most five times a rank's part of one matrix") {
    const mpi::Grid grid(world());
    const Index n = 512 * Index{grid.cols()};
    CHECK(workspace_on(grid, n) <= 5 * sizeof(float) * n * n / rank_count());
  }
}

}  // namespace
}  // namespace lockstep::test
