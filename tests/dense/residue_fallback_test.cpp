// What residues leave to native arithmetic, and what they skip.

#include <doctest/doctest.h>

#include "support/awkward_lines.hpp"
#include "support/residues.hpp"

namespace lockstep::test {
namespace {

/// Four tiles by five, the last of them partial.
detail::Shape twenty_tiles(Index k) { return {4 * tile_side() - 3, 5 * tile_side() - 1, k}; }

/// Inf and NaN are where the native engine has them, and all else is right.
template <class T>
void check_like_native(Problem<T> problem, std::vector<T> found, bool in_a, Index line) {
  const std::vector<T> native = solve_by_gemm(problem, {.algorithm = Algorithm::tiled});
  const Index depth = problem.trans_a[0] == 'N' ? problem.a.cols : problem.a.rows;
  int unlike = 0;
  for (Index other = 0; other < (in_a ? problem.c.cols : problem.c.rows); ++other) {
    const Index at = in_a ? problem.c.at(line, other) : problem.c.at(other, line);
    unlike += !same_number(std::real(found[at]), std::real(native[at])) ||
              !same_number(std::imag(found[at]), std::imag(native[at]));
    found[at] = problem.buffer[at] = 0;
  }
  CHECK(unlike == 0);
  for (Index k = 0; k < depth; ++k) {
    T& entry = entry_of(problem, in_a, line, k);
    entry = found[&entry - problem.buffer.data()] = 0;
  }
  CHECK(Reference<T>(problem).for_residues().fault(found) == "");
}

TEST_SUITE("residue_fallback") {
  TEST_CASE_TEMPLATE("an Inf costs its line's tiles, and a NaN nothing", T, float, double,
                     std::complex<double>) {
    if (!has_residues()) return;
    Random random(73);
    for (int round = 0; round < 8; ++round) {
      const detail::Shape shape = twenty_tiles(on_gpu() && round < 4 ? 700 : 20);
      auto problem = varied_problem<T>(random, shape, Layouts::any);
      const bool in_a = round % 2 == 0;
      const bool is_nan = round / 2 % 2 == 0;
      const Index last = (in_a ? shape.m : shape.n) - 1;
      const Index line = round < 4 ? last : between(random, 0, last);
      entry_of(problem, in_a, line, round < 4 ? shape.k - 1 : 0) =
          is_nan ? not_a_number<T>() : T(-std::numeric_limits<RealOf<T>>::infinity());
      const auto solution = solve_by_residues(problem, {.depth = round % 3 % 2});
      REQUIRE(solution.outcome.is_accepted());
      CHECK(solution.outcome.decision.native_tiles == (is_nan ? 0 : in_a ? 5 : 4));
      check_like_native(problem, solution.buffer, in_a, line);
    }
  }

  TEST_CASE_TEMPLATE("a subnormal entry counts where it is all that there is", T, float, double) {
    if (!has_residues()) return;
    Random random(81);
    auto problem = random_problem<T>(random, twenty_tiles(30));
    const T tiny = std::numeric_limits<T>::denorm_min() * 77;
    problem(problem.a, 3, 29) = tiny;
    CHECK(solve_by_residues(problem).outcome.decision.native_tiles == 0);

    for (Index k = 0; k < 30; ++k) problem(problem.b, k, 6) = k == 29 ? T(0x1p60) : 0;
    const auto solution = solve_by_residues(problem);
    REQUIRE(solution.outcome.is_accepted());
    CHECK(solution.buffer[problem.c.at(3, 6)] == tiny * T(0x1p60));
    CHECK(Reference<T>(problem).for_residues().fault(solution.buffer) == "");
  }

  TEST_CASE("a line whose squares underflow is not taken for zero") {
    if (!has_residues()) return;
    Random random(74);
    auto problem = random_problem<double>(random, twenty_tiles(30));
    for (Index k = 0; k < 30; ++k) problem(problem.a, 2, k) *= 1e-200;
    const auto solution = solve_by_residues(problem);
    CHECK(solution.outcome.decision.native_tiles == 5);
    CHECK(Reference<double>(problem).for_residues().fault(solution.buffer) == "");
  }

  TEST_CASE_TEMPLATE("what they refuse has the bits of the native engine", T,
                     LOCKSTEP_TEST_SCALARS) {
    if (!has_residues()) return;
    Random random(82);
    // A GPU splits the long one, and takes the narrow one for vectors.
    for (const detail::Shape shape :
         {twenty_tiles(200), {20, 30, on_gpu() ? 9000 : 90}, {300, 1, 200}}) {
      auto problem = varied_problem<T>(random, shape, Layouts::any);
      for (Index i = 0; i < shape.m; ++i) {
        entry_of(problem, true, i, i % 7) = std::numeric_limits<RealOf<T>>::infinity();
      }
      const auto refused = solve_by_residues(problem);
      CHECK(refused.outcome.obstacle == Obstacle::extreme_entries);
      CHECK(same_bits(refused.buffer, problem.buffer));

      problem = varied_problem<T>(random, shape, Layouts::any);
      for (Index k = 0; k < shape.k; ++k) {
        for (Index i = 0; i < shape.m; ++i) {
          entry_of(problem, true, i, k) *= k == i % 8 ? 1 : RealOf<T>(1e-12);
        }
        for (Index j = 0; j < shape.n; ++j) {
          entry_of(problem, false, j, k) *= k % 32 == 8 + j % 8 ? 1 : RealOf<T>(1e-12);
        }
      }
      CHECK(solve_by_residues(problem).outcome.obstacle == Obstacle::spread);
      CHECK(same_bits(solve_by_gemm(problem, {.algorithm = Algorithm::residues}),
                      solve_by_gemm(problem, {.algorithm = Algorithm::tiled})));
    }
  }

  TEST_CASE_TEMPLATE("a scaled inner dimension is balanced", T, LOCKSTEP_TEST_SCALARS) {
    if (!has_residues()) return;
    Random random(83);
    const detail::Shape shape = twenty_tiles(100);
    auto problem = varied_problem<T>(random, shape, Layouts::any);
    for (Index k = 0; k < shape.k; ++k) {
      const auto scale = static_cast<RealOf<T>>(std::exp(40 * random_scalar<double>(random)));
      for (Index i = 0; i < shape.m; ++i) entry_of(problem, true, i, k) *= scale;
      for (Index j = 0; j < shape.n; ++j) entry_of(problem, false, j, k) /= scale;
    }
    const auto solution = solve_by_residues(problem);
    CHECK(solution.outcome.decision.is_balanced);
    CHECK(solution.outcome.decision.native_tiles == 0);
    CHECK(Reference<T>(problem).for_residues().fault(solution.buffer) == "");
  }

  TEST_CASE_TEMPLATE("blocks of zeros are skipped, and no others", T, double, std::complex<float>) {
    if (!has_residues()) return;
    Random random(84);
    // On a GPU, with more than the 32 slabs whose marks a warp reads at once.
    const detail::Shape shape{4 * tile_side() + 1, 2 * tile_side() + 5, 35 * tile_side()};
    auto problem = varied_problem<T>(random, shape, Layouts::any);
    for (const bool in_a : {true, false}) {
      const std::uint64_t kept[] = {random(), random() << 20, random() & 0x5555555555};
      for (Index line = 0; line < (in_a ? shape.m : shape.n); ++line) {
        for (Index k = 0; k < shape.k; ++k) {
          if ((kept[line / tile_side() / 2] >> k / tile_side() & 1) == 0) {
            entry_of(problem, in_a, line, k) = 0;
          }
        }
      }
    }
    entry_of(problem, true, 2 * tile_side(), 5 * tile_side() - 1) = 1;
    const auto solution = solve_by_residues(problem, {.depth = 0});
    REQUIRE(solution.outcome.is_accepted());
    CHECK(Reference<T>(problem).for_residues().fault(solution.buffer) == "");
    for (const bool by_warps : {false, true}) {
      CHECK(same_bits(solve_by_residues(problem, {.depth = 1, .by_warps = by_warps}).buffer,
                      solution.buffer));
    }
  }
}

}  // namespace
}  // namespace lockstep::test
