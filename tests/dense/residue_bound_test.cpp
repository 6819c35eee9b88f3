// What the guard or the certificate accepts must be accurate.

#include <doctest/doctest.h>

#include <set>

#include "common/residue_tally.hpp"
#include "inspect/residues.hpp"
#include "support/awkward_lines.hpp"
#include "support/residues.hpp"
#include "workloads/exact_product.hpp"
#include "workloads/gemm.hpp"
#include "workloads/hard_inputs.hpp"

namespace lockstep::test {
namespace {

template <class T>
struct SurveyedLine {
  explicit SurveyedLine(std::vector<T> line) : entries(std::move(line)) {
    for (std::size_t k = 0; k < entries.size(); ++k) tally.add(entries[k], 1, k);
  }

  [[nodiscard]] residues::Word steps(std::size_t k, const residues::Outline& outline) const {
    return static_cast<residues::Word>(std::abs(entries[k]) *
                                       outline.steps_per_unit(tally.inverse_norm()));
  }

  std::vector<T> entries;
  residues::Tally tally{};
};

/// The error over |a||b|, were every entry that is not zero to move by half a unit the wrong way.
template <class T>
long double worst_error(const SurveyedLine<T>& a, const SurveyedLine<T>& b,
                        residues::Scaling scaling) {
  const long double of_a = scaling.unit_for(a.tally.inverse_norm()) / 2;
  const long double of_b = scaling.unit_for(b.tally.inverse_norm()) / 2;
  long double error = 0;
  long double products = 0;
  for (std::size_t k = 0; k < a.entries.size(); ++k) {
    const long double x = std::abs(a.entries[k]);
    const long double y = std::abs(b.entries[k]);
    if (x * y > 0) error += of_a * y + of_b * x + of_a * of_b;
    products += x * y;
  }
  return error == 0 ? 0 : error / products;
}

TEST_SUITE("residue_bound") {
  TEST_CASE_TEMPLATE("the chosen moduli allow for the worst rounding of two lines", T, float,
                     double) {
    Random random(72);
    const auto choices = residues::Choices::of<T>();
    int guarded = 0;
    int certified = 0;
    int too_few = 0;
    long double closest = 0;
    for (int round = 0; round < 6000; ++round) {
      const Index length = between(random, 2, round % 3 == 0 ? 12 : 300);
      const SurveyedLine a(awkward_line<T>(random, length, between(random, 0, 24)));
      const SurveyedLine b(awkward_line<T>(random, length, between(random, 0, 24)));
      const auto all = static_cast<double>(length);
      const double bound = std::min(all, 3 * std::sqrt(all)) * choices.roundoff;
      const auto judge = [&](int choice, int& accepted) {
        if (choice == choices.count) return;
        ++accepted;
        const long double share = worst_error(a, b, choices.scalings[choice]) / bound;
        too_few += share > 1;
        closest = std::max(closest, share);
      };
      judge(choice_for_all(choices, a.tally.survey(length), b.tally.survey(length), length),
            guarded);

      const residues::Outline row = a.tally.outline(choices);
      const residues::Outline col = b.tally.outline(choices);
      residues::Word product = 0;
      for (Index k = 0; k < length; ++k) product += a.steps(k, row) * b.steps(k, col);
      const residues::EntryBound entry(row, col, residues::LowerBound::of(product),
                                       residues::allowance_for(length));
      judge(entry.choice(choices.count), certified);
    }
    CHECK(too_few == 0);
    CHECK(guarded > 1000);
    CHECK(certified > 3000);
    CHECK(closest > 0.9);  // or the test would miss a bound that is a little wrong
  }

  TEST_CASE_TEMPLATE("awkward lines among even ones keep the bound, whatever the blocks", T,
                     LOCKSTEP_TEST_SCALARS) {
    if (!has_residues()) return;
    Random random(76);
    std::set<std::string> seen;
    for (int round = 0; round < (on_gpu() ? 12 : 40); ++round) {
      const auto extent = [&] { return between(random, 2 * tile_side() + 1, 5 * tile_side()); };
      const detail::Shape shape{extent(), extent(), between(random, 2, 100)};
      auto problem = varied_problem<T>(random, shape, Layouts::any);
      for (const bool in_a : {true, false}) {
        for (Index awkward = Index{1} << round % 5; awkward > 0; --awkward) {
          const Index line = between(random, 0, (in_a ? shape.m : shape.n) - 1);
          const std::vector<T> entries = awkward_line<T>(random, shape.k, between(random, 0, 30));
          for (Index k = 0; k < shape.k; ++k) entry_of(problem, in_a, line, k) = entries[k];
        }
      }
      const auto whole = solve_by_residues(problem, {.depth = 0});
      if (!whole.outcome.is_accepted()) continue;
      const residues::Decision& decision = whole.outcome.decision;
      if (decision.certificates > 0) seen.insert("certificate");
      if (decision.singles > 0) seen.insert("singles");
      const Reference<T> standard(problem);
      const bool has_native_bound = on_gpu() && decision.native_tiles > 0;
      CHECK((has_native_bound ? standard : standard.for_residues()).fault(whole.buffer) == "");

      const std::size_t bytes = whole.bytes - whole.outcome.plan.bytes() / 4;
      for (const Wishes& wishes :
           {Wishes{.depth = 1, .by_warps = true}, Wishes{.depth = 0, .most_bytes = bytes}}) {
        CHECK(same_bits(solve_by_residues(problem, wishes).buffer, whole.buffer));
      }
    }
    CHECK(seen.size() == 2);
  }

  TEST_CASE_TEMPLATE("a product of graded integers is exact", T, float, double) {
    if (!has_residues()) return;
    Random random(80);
    constexpr int digits = std::numeric_limits<T>::digits;
    const Index n = 3 * tile_side();
    auto problem = random_problem<T>(random, {n, n, 32});
    for (Index e = 0; e < 2 * n * 32; ++e) {
      // A D times inverse(D) B, but for a factor, with sums that just fit.
      const auto shift =
          static_cast<int>((e % 2 == 0 ? e / 2 % 32 : 31 - e / 2 % 32) * (digits - 12) / 31);
      entry_of(problem, e % 2 == 0, e / 64, e / 2 % 32) =
          std::ldexp(T(between(random, -7, 7)), shift) + 1;
    }
    CHECK(std::ranges::equal(solve_by_gemm(problem, {.algorithm = Algorithm::residues}),
                             solve_by_gemm(problem, {.algorithm = Algorithm::tiled})));
  }

  TEST_CASE_TEMPLATE("a product with a permutation is exact, in each part", T,
                     LOCKSTEP_TEST_SCALARS) {
    if (!has_residues()) return;
    Random random(85);
    using Real = RealOf<T>;
    const Index n = 3 * tile_side();
    auto problem = random_problem<T>(random, {n, n, n});
    fill(problem, problem.a, [] { return T(0); });
    for (Index i = 0; i < n; ++i) problem(problem.a, i, i * 5 % n) = 1;
    for (const Index most_divisor : {1, 9}) {
      fill(problem, problem.b, [&] {
        const T entry = random_scalar<T>(random);
        return (entry + T(std::real(entry) < 0 ? -2 : 2)) / Real(between(random, 1, most_divisor));
      });
      if (most_divisor > 1) problem(problem.b, 5, 7) = Real(1e-20);
      if constexpr (!std::is_floating_point_v<T>) problem(problem.b, 6, 8).imag(Real(1e-20));
      CHECK(solve_by_residues(problem).outcome.is_accepted() == std::is_floating_point_v<T>);
      CHECK(std::ranges::equal(solve_by_gemm(problem, {.algorithm = Algorithm::residues}),
                               solve_by_gemm(problem, {.algorithm = Algorithm::tiled})));
    }
  }

  TEST_CASE("a complex-step derivative keeps its digits") {
    if (!has_residues()) return;
    Random random(75);
    const Index n = 4 * tile_side();
    auto problem = random_problem<std::complex<double>>(random, {n, n, 64});
    for (const Placement& matrix : {problem.a, problem.b}) {
      fill(problem, matrix, [&] { return 2 + random_scalar<double>(random); });
    }
    CHECK(solve_by_residues(problem).outcome.decision.native_tiles == 0);
    for (const double step : {1e-12, 1e-200}) {
      problem(problem.a, 2, 7).imag(step);
      const auto solution = solve_by_residues(problem);
      REQUIRE(solution.outcome.is_accepted());
      for (Index j = 0; j < n; ++j) {
        const double slope = solution.buffer[problem.c.at(2, j)].imag() / step;
        CHECK(slope == doctest::Approx(problem(problem.b, 7, j).real()).epsilon(1e-15));
      }
    }
    fill(problem, problem.a, [&] { return std::complex(random_scalar<double>(random), 1e-30); });
    CHECK(solve_by_residues(problem).outcome.obstacle == Obstacle::spread);
  }

  TEST_CASE("each hard input is right, and those of real codes go by residues") {
    if (!has_residues()) return;
    const std::set<std::string> may_be_refused{"graded-4",  "graded-8",  "overflow",
                                               "underflow", "band-band", "identity"};
    for (const auto& [workload, type] : perf::product_types()) {
      for (const std::string& input : perf::hard_input_names()) {
        if (input == "long") continue;  // slow
        CAPTURE(workload);
        CAPTURE(input);
        auto [a, b] = perf::hard_input(input, type, on_gpu() ? 300 : 40);
        perf::HostMatrix c(type, a.rows(), b.cols());
        perf::DeviceProduct product{type, c.rows(), c.cols(), a.cols()};
        const auto copies = device().place(product, a, b, c);
        const GemmOptions named{.algorithm = Algorithm::residues};
        const auto report = inspect::examine_residues(device().processor(), product, named);
        // The two parts of such a line are far from equal, which takes bits that zgemm lacks.
        const bool has_spikes =
            workload == "zgemm" && (input == "graded-2" || input == "softmax-sharp");
        CHECK((report.is_accepted || may_be_refused.contains(input) || has_spikes));

        const std::string engine = device().multiply(product, named).engine;
        CHECK(engine.ends_with("-residues") == (report.is_accepted || on_gpu()));
        device().download(c, product.c);
        const perf::Verdict verdict = perf::ExactProduct(a, b)(c);
        CHECK(verdict.ok);
        if (report.is_accepted) {
          CHECK(verdict.error <= (3 * std::sqrt(a.cols()) + 3) * type.unit_roundoff());
        }
        const bool is_even = input == "uniform" || input == "positive" || input == "normal" ||
                             input.starts_with("scaled-") || input == "zero-rows";
        if (is_even) CHECK(verdict.error <= 4 * type.unit_roundoff());
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::test
