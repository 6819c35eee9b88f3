// Products by residues, of entries that suit them.

#include <doctest/doctest.h>

#include <cfenv>
#include <new>

#include "support/residues.hpp"
#include "workloads/gemm.hpp"
#include "workloads/product_check.hpp"

namespace lockstep::test {
namespace {

/// Past a few tiles of the device's engine.
Index largest_extent() { return on_gpu() ? 600 : 22; }

detail::Shape any_shape(Random& random) {
  const auto extent = [&] { return between(random, 1, largest_extent()); };
  return {extent(), extent(), 8 + extent()};
}

std::size_t scarce_bytes = 0;

/// Fails for more than scarce_bytes.
detail::Allocator scarce_allocator() {
  detail::Allocator allocator = device().processor().allocator();
  allocator.allocate = [](const void* instance, std::size_t bytes) {
    if (bytes > scarce_bytes) throw std::bad_alloc();
    return device().processor().allocator().allocate(instance, bytes);
  };
  return allocator;
}

TEST_SUITE("residues") {
  TEST_CASE_TEMPLATE("random calls match the reference, with the same bits under Strassen", T,
                     LOCKSTEP_TEST_SCALARS) {
    if (!has_residues()) return;
    Random random(65);
    for (int round = 0; round < (on_gpu() ? 4 : 12); ++round) {
      const auto problem = varied_problem<T>(random, any_shape(random), Layouts::any);
      const auto plain = solve_by_residues(problem, {.depth = 0});
      REQUIRE(plain.outcome.is_accepted());
      CHECK(Reference<T>(problem).for_residues().fault(plain.buffer) == "");
      CHECK(same_bits(solve_by_residues(problem, {.depth = 1}).buffer, plain.buffer));
      CHECK(same_bits(solve_by_residues(problem, {.depth = round % 2, .by_warps = true}).buffer,
                      plain.buffer));
    }
  }

  TEST_CASE_TEMPLATE("small integers give exact results", T, LOCKSTEP_TEST_SCALARS) {
    if (!has_residues()) return;
    Random random(66);
    auto problem = varied_problem<T>(random, {largest_extent(), 21, 200}, Layouts::aligned);
    round_to_integers(problem);
    const auto solution = solve_by_residues(problem, {.accuracy = Accuracy::normwise});
    REQUIRE(solution.outcome.is_accepted());
    CHECK(std::ranges::equal(
        solution.buffer, solve_by_gemm(problem, {.algorithm = Algorithm::tiled}), [](T x, T y) {
          return same_number(std::real(x), std::real(y)) && same_number(std::imag(x), std::imag(y));
        }));
  }

  TEST_CASE_TEMPLATE("a product with the identity changes no bit", T, float, double) {
    if (!has_residues()) return;
    Random random(77);
    for (const Index k : {3, 40, 200}) {
      auto problem = random_problem<T>(random, {8, k, k});
      fill(problem, problem.a, [&] { return T(1.9) + random_scalar<T>(random) / 100000; });
      fill(problem, problem.b, [] { return T(0); });
      for (Index j = 0; j < k; ++j) problem(problem.b, j, j) = 1;
      const auto solution = solve_by_residues(problem);
      REQUIRE(solution.outcome.is_accepted());
      const auto at = [&](const Placement& matrix) {
        return solution.buffer.begin() + matrix.offset;
      };
      CHECK(std::equal(at(problem.a), at(problem.a) + 8 * k, at(problem.c)));
    }
  }

  TEST_CASE("directed rounding does not make sums wrap around") {
    if (!has_residues()) return;
    Random random(78);
    const auto problem = random_problem<double>(random, {4, 4, 64});
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
      std::fesetround(mode);
      const auto solution = solve_by_residues(problem);
      std::fesetround(FE_TONEAREST);
      CHECK(Reference<double>(problem).fault(solution.buffer) == "");
    }
  }

  TEST_CASE_TEMPLATE("parallel lines, whose product fills the range, do not wrap around", T,
                     LOCKSTEP_TEST_SCALARS) {
    if (!has_residues()) return;
    Random random(67);
    // The norms sweep an octave, so some are just under the most that a scale allows.
    constexpr Index lines = 150;
    auto problem = random_problem<T>(random, {lines, 2, 16});
    for (Index i = 0; i < lines; ++i) {
      const auto size = static_cast<RealOf<T>>(std::exp2(static_cast<double>(i) / lines));
      for (Index k = 0; k < 16; ++k) problem(problem.a, i, k) = i % 2 == 0 ? size : -size;
    }
    const int moduli = residues::fewest_moduli<detail::EngineScalarOf<T>>;
    const double norm = residues::ranges_of<detail::EngineScalarOf<T>>()[moduli].scaling.norm;
    const auto entry = static_cast<RealOf<T>>(0.9999 * std::ldexp(norm, -std::ilogb(norm)));
    fill(problem, problem.b, [&] { return T(entry); });
    const auto solution = solve_by_residues(problem);
    CHECK(solution.outcome.decision.moduli == moduli);
    CHECK(Reference<T>(problem).for_residues().fault(solution.buffer) == "");
  }

  TEST_CASE_TEMPLATE("a long inner dimension does not overflow the integer sums", T, float,
                     double) {
    if (!has_residues()) return;
    Random random(68);
    const auto problem = random_problem<T>(random, {2, 3, 400077});  // sums pass 2^32
    const auto solution = solve_by_residues(problem, {.depth = 0});
    REQUIRE(solution.outcome.is_accepted());
    CHECK(Reference<T>(problem).for_residues().fault(solution.buffer) == "");
    if (on_gpu()) {
      CHECK(same_bits(solve_by_residues(problem, {.by_warps = true}).buffer, solution.buffer));
    }
  }

  TEST_CASE_TEMPLATE("less memory changes the blocks, but no bit", T, double, std::complex<float>) {
    if (!has_residues()) return;
    Random random(69);
    const Index extent = on_gpu() ? 1200 : 70;
    const auto problem = varied_problem<T>(random, {extent + 3, extent - 5, 40}, Layouts::any);
    for (const int depth : {0, 1}) {
      const auto whole = solve_by_residues(problem, {.depth = depth});
      REQUIRE(whole.outcome.is_accepted());
      for (const std::size_t share : {2, 4}) {
        const std::size_t bytes = whole.bytes - whole.outcome.plan.bytes() / share * (share - 1);
        const auto capped = solve_by_residues(problem, {.depth = depth, .most_bytes = bytes});
        REQUIRE(capped.outcome.is_accepted());
        CHECK(same_bits(capped.buffer, whole.buffer));
      }
      scarce_bytes = whole.bytes * 2 / 3;
      const auto starved =
          solve_by_residues(problem, {.depth = depth, .allocator = scarce_allocator()});
      CHECK(starved.outcome.is_accepted());
      CHECK(same_bits(starved.buffer, whole.buffer));
    }
  }

  TEST_CASE("with no memory for one block, C is left to the native engine") {
    if (!has_residues()) return;
    Random random(70);
    const auto problem = random_problem<double>(random, {9, 9, 400});
    for (const std::size_t bytes : {1, 2000}) {
      scarce_bytes = bytes;
      for (const Wishes& wishes :
           {Wishes{.most_bytes = bytes}, Wishes{.allocator = scarce_allocator()}}) {
        const auto solution = solve_by_residues(problem, wishes);
        CHECK(solution.outcome.obstacle == Obstacle::memory);
        CHECK(same_bits(solution.buffer, problem.buffer));
      }
    }
  }

  TEST_CASE("gemm takes them when they are named, or allowed and faster") {
    if (!has_residues()) return;
    Random random(71);
    auto problem = random_problem<double>(random, {20, 20, 50});
    const auto engine_for = [&](const GemmOptions& options) {
      std::string engine;
      const auto buffer = on_device_copy(problem, [&](const auto& call) {
        engine = detail::run_gemm({native_engine<double>(), device().processor().queue(),
                                   device().processor().allocator(), options},
                                  call)
                     .info.engine;
      });
      CHECK(Reference<double>(problem).fault(buffer) == "");
      return engine;
    };
    const auto& native = native_engine<double>();
    CHECK(engine_for({}) == native.traits.name);
    CHECK(engine_for({.algorithm = Algorithm::residues}) == native.residue_engine->traits().name);

    const auto operand = detail::Sum<double>::of(nullptr, {1, 4096});
    const detail::Product<double> large{
        {4096, 4096, 4096}, operand, operand, detail::Targets<double>::of(nullptr, {1, 4096})};
    const auto obstacle = [&](const GemmOptions& options, double native_seconds) {
      return residues::foresee(
                 {native, device().processor().queue(), device().processor().allocator(), options},
                 large, {native_seconds})
          .obstacle;
    };
    CHECK(obstacle({}, 1e6) == Obstacle::none);
    CHECK(obstacle({}, 1e-3) == Obstacle::slower);
    CHECK(obstacle({.allow_residues = false}, 1e6) == Obstacle::not_asked);
    CHECK(obstacle({.algorithm = Algorithm::tiled}, 1e6) == Obstacle::not_asked);
  }

  TEST_CASE("on a GPU they take a large product by default, and a NaN reaches only its row") {
    if (!on_gpu() || !has_residues()) return;
    constexpr Index n = 5000;
    constexpr perf::ScalarType type{};
    perf::HostMatrix a = perf::random_matrix(type, n, n, 1);
    perf::HostMatrix b = perf::random_matrix(type, n, n, 2);
    perf::HostMatrix c(type, n, n);
    perf::DeviceProduct product{type, n, n, n};
    const auto copies = device().place(product, a, b, c);
    const auto engine_for = [&](const GemmOptions& options) -> std::string {
      const GemmInfo info = device().multiply(product, options);
      device().download(c, product.c);
      return info.engine;
    };
    CHECK(engine_for({.allow_residues = false}) == "cuda-tensor");
    CHECK(engine_for({}) == "cuda-residues");
    CHECK(perf::ProductCheck(a, b)(c, 0).ok);

    a.set(77, 4321, not_a_number<double>());
    device().upload(copies[0].get(), a);
    CHECK(engine_for({}) == "cuda-residues");
    Index misplaced = 0;
    for (Index e = 0; e < n * n; ++e) {
      misplaced += std::isnan(c.get(e % n, e / n).real()) != (e % n == 77);
    }
    CHECK(misplaced == 0);
  }
}

}  // namespace
}  // namespace lockstep::test
