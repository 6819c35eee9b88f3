// The tuner is given made-up times, so that no test depends on a clock.

#include <doctest/doctest.h>

#include <map>
#include <random>

#include <lockstep/flow/detail/tuner.hpp>

namespace lockstep::detail {
namespace {

constexpr Method candidates[] = {Method::flattened, Method::skipping, Method::regrouped,
                                 Method::branching};

using Times = std::map<Method, double>;

Times times(double branching, double flattened, double skipping, double regrouped) {
  return {{Method::branching, branching},
          {Method::flattened, flattened},
          {Method::skipping, skipping},
          {Method::regrouped, regrouped}};
}

struct Totals {
  double time = 0;
  int timed = 0;
};

/// Each time is up to 3% too long, and one in twenty is disturbed altogether.
Totals simulate(Tuner& tuner, const Times& true_times, int calls, unsigned seed = 1) {
  std::mt19937 random(seed);
  Totals totals;
  for (int call = 0; call < calls; ++call) {
    const auto [method, timed] = tuner.next();
    const double time = true_times.at(method);
    const double noise = random() % 20 == 0 ? 3 : std::uniform_real_distribution(1.0, 1.03)(random);
    if (timed) tuner.record(method, time * noise);
    totals.time += time;
    totals.timed += timed ? 1 : 0;
  }
  return totals;
}

TEST_SUITE("tuner") {
  TEST_CASE("it finds the fastest, and then wastes little time and seldom waits") {
    for (unsigned seed = 0; seed < 20; ++seed) {
      Tuner tuner(candidates);
      CHECK_FALSE(tuner.choice().has_value());
      const Totals totals = simulate(tuner, times(7, 1.1, 7, 1), 50'000, seed);
      CHECK(tuner.choice() == Method::regrouped);
      CHECK(totals.time < 1.03 * 50'000);
      CHECK(totals.timed < 0.08 * 50'000);
    }
  }

  TEST_CASE("a slow first launch does not count against a strategy") {
    Tuner tuner(candidates);
    const Method first = tuner.next().method;
    tuner.record(first, 1000);
    Times usual = times(2, 2, 2, 2);
    usual[first] = 1;
    simulate(tuner, usual, 40);
    CHECK(tuner.choice() == first);
  }

  TEST_CASE("it looks again soon when the winner slows down") {
    Tuner tuner(candidates);
    simulate(tuner, times(1, 2, 9, 9), 100);
    CHECK(tuner.choice() == Method::branching);
    simulate(tuner, times(8, 2, 9, 9), 80);
    CHECK(tuner.choice() == Method::flattened);
  }

  TEST_CASE("it looks again in time when only a loser has sped up") {
    Tuner tuner(candidates);
    simulate(tuner, times(4, 2, 4, 3), 100);
    CHECK(tuner.choice() == Method::flattened);
    simulate(tuner, times(1, 2, 4, 3), 500);
    CHECK(tuner.choice() == Method::branching);
  }

  TEST_CASE("calls that are cheap and costly by turns favour no candidate") {
    for (const Method fastest : candidates) {
      Tuner tuner(candidates);
      for (int call = 0; call < 100; ++call) {
        const auto [method, timed] = tuner.next();
        if (timed) tuner.record(method, (method == fastest ? 1 : 2) * (call % 2 == 0 ? 1 : 3));
      }
      CHECK(tuner.choice() == fastest);
    }
  }

  TEST_CASE("a clock too coarse to see the kernel does no harm") {
    Tuner tuner(candidates);
    simulate(tuner, times(0, 0, 0, 0), 1000);
    CHECK(tuner.choice().has_value());
  }
}

}  // namespace
}  // namespace lockstep::detail
