// The tool's checks must catch wrong results, or its "ok" means nothing.

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "support/environment.hpp"
#include "workloads/exact_product.hpp"
#include "workloads/product_check.hpp"
#include "workloads/time_variants.hpp"

namespace lockstep::perf {
namespace {

TEST_SUITE("checks") {
  TEST_CASE("a wrong entry or a misplaced column is caught, sampled or not") {
    constexpr Index n = 300;
    constexpr ScalarType type{.single = true};
    HostMatrix a(type, n, n);
    HostMatrix c(type, n, n);
    std::mt19937 random(1);
    for (Index at = 0; at < n * n; ++at) {
      a.set(at % n, at / n, std::uniform_real_distribution<>(-1, 1)(random));
    }
    const GemmInfo info = test::device().multiply(
        {type, n, n, n, a.bytes().data(), a.bytes().data(), c.bytes().data()}, {});

    const ProductCheck check(a, a);
    CHECK(check(c, info.strassen_depth).ok);
    CHECK(check(c, 0).error > 0);
    for (const Index at : {Index{0}, Index{1}, n - 1}) {
      for (const double slip : {0.01, std::nan("")}) {
        HostMatrix wrong = c;
        wrong.set(at, at, c.get(at, at) + slip);
        CHECK_FALSE(check(wrong, 0).ok);
      }
    }
    for (Index j = 1; j < 20; ++j) {
      HostMatrix swapped = c;
      for (Index i = 0; i < n; ++i) {
        swapped.set(i, j, c.get(i, j + 1));
        swapped.set(i, j + 1, c.get(i, j));
      }
      CHECK_FALSE(check(swapped, 0).ok);
    }
  }

  TEST_CASE("the exact product sees errors far below a double's, at any scale") {
    for (const double scale : {1.0, 0x1p-500, 0x1p500}) {
      // (1 + e)^2 - 1 * 1 is 2e + e^2, whose last term a double's product loses.
      constexpr double e = 0x1p-40;
      HostMatrix a({}, 1, 2);
      HostMatrix b({}, 2, 1);
      HostMatrix c({}, 1, 1);
      a.set(0, 0, (1 + e) * scale);
      a.set(0, 1, -scale);
      b.set(0, 0, (1 + e) * scale);
      b.set(1, 0, scale);
      const ExactProduct exact(a, b);
      c.set(0, 0, 2 * e * scale * scale);
      CHECK(exact(c).error / (e * e / 2) == doctest::Approx(1));
      CHECK(exact(c).ok);
      c.set(0, 0, 2.01 * e * scale * scale);
      CHECK_FALSE(exact(c).ok);
    }
  }

  TEST_CASE("a variant that writes nothing is wrong, and cannot win") {
    HostMatrix output({}, 1, 1);
    const std::optional<Peer> no_peer;
    const Progress progress(1);
    const auto run = [&](const std::string& variant) {
      if (variant == "honest") output.set(0, 0, 1);
      return ExecutionInfo{};
    };
    const auto check = [&](const ExecutionInfo&) { return Verdict{0, output.get(0, 0) == 1.0}; };
    const Setup setup{test::device(), no_peer, "", 1, {"honest", "idle"}, progress};
    const Comparison comparison{"", "", "",     1,
                                1,  "", "idle", time_variants(setup, output, nullptr, run, check)};
    CHECK_FALSE(comparison.results[1].verdict.ok);
    CHECK(comparison.winner() == comparison.results.data());
    CHECK_FALSE(comparison.speedup(comparison.results[0]).has_value());
  }

  TEST_CASE("the median of an odd and of an even number of samples") {
    CHECK(summarise({9, 1, 2}).median == 2);
    CHECK(summarise({9, 1, 2, 4}).median == 3);
  }
}

}  // namespace
}  // namespace lockstep::perf
