#include <lockstep/flow/statements.hpp>

#include "support/flow.hpp"

namespace lockstep::test {
namespace {

// More than two blocks of any regrouping, and no multiple of a width.
constexpr std::size_t population = 5003;

struct Collatz {
  int limit;

  template <class Flow, class Int>
  KOKKOS_FUNCTION auto operator()(Flow flow, Int start) const {
    return flow.loop(limit, start, [](auto f, Int& n) {
      n = f.branch(n % 2 == 0, [&](auto) { return n / 2; }, [&](auto) { return 3 * n + 1; });
      return n == 1;
    });
  }
};

Columns<int, 3> plain_collatz(const std::vector<int>& starts, int limit) {
  Columns<int, 3> result;
  for (int n : starts) {
    int steps = 0;
    bool arrived = false;
    for (; steps < limit && !arrived; ++steps) {
      n = n % 2 == 0 ? n / 2 : 3 * n + 1;
      arrived = n == 1;
    }
    result[0].push_back(n);
    result[1].push_back(arrived ? 1 : 0);
    result[2].push_back(steps);
  }
  return result;
}

/// Each arm has a loop with a state of another type, one of them nested, and a third loop follows.
struct ManyLoops {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x) const {
    using Int = Like<Real, int>;
    struct Sum {
      Int left;
      Real total;
    };
    const auto count_down = [](auto f, Int from) {
      return f.loop(1000, from, [](auto, Int& n) { return (n -= 1) <= 0; }).iterations;
    };
    const auto triangle = [&](auto outer) {
      const auto body = [&](auto f, Sum& s) {
        s = {s.left - 1, s.total + Real(count_down(f, s.left))};
        return s.left == 0;
      };
      return outer.loop(1000, Sum{Int(x), 0}, body).state.total;
    };
    const Real first =
        flow.branch(Int(x) % 3 == 0, triangle, [&](auto f) { return Real(count_down(f, Int(x))); });
    return flow.loop(1000, first, [](auto, Real& y) { return (y *= 2) > 1000; }).state;
  }
};

/// It adds to a counter before, in or after its loop, as `place` says.
template <class View>
struct Counts {
  View counters;

  template <class Flow, class Int>
  KOKKOS_FUNCTION Int operator()(Flow flow, Int place, Int turns) const {
    flow.branch(place == 0, [&](auto f) { f.atomic_add(counters, 1, 0); });
    const auto loop = flow.loop(1000, turns, [&](auto f, Int& left) {
      f.branch(place == 1, [&](auto g) { g.atomic_add(counters, 1, 1); });
      return (left -= 1) == 0;
    });
    flow.branch(place == 2, [&](auto f) { f.atomic_add(counters, 1, 2); });
    return loop.iterations;
  }
};

/// Marked loops that nest, break and follow each other, so that a GPU's threads wait for each other
/// in different places.
struct MarkedLoops {
  template <class Int>
  KOKKOS_FUNCTION static Int digit_sum(Int n) {
    Int sum = 0;
    LOCKSTEP_FOR (, n > 0, n /= 10) sum += n % 10;
    return sum;
  }

  template <class Flow, class Int>
  KOKKOS_FUNCTION Int operator()(Flow /*flow*/, Int n) const {
    Int total = 0;
    LOCKSTEP_IF (n % 5 != 0) {
      LOCKSTEP_WHILE (n > 1) {
        total += digit_sum(n);
        LOCKSTEP_IF (total > 900) LOCKSTEP_BREAK;
        n = select(n % 2 == 0, n / 2, 3 * n + 1);
      }
    }
    return total + digit_sum(total);
  }
};

TEST_SUITE("loop") {
  TEST_CASE("a loop stops early, or at its bound, and says which") {
    const Columns<int, 1> starts{whole_numbers<int>(population, 1, 3000)};
    for (const int limit : {0, 1, 60, 1000}) {
      const auto expected = plain_collatz(starts[0], limit);
      for_each_strategy<3>(
          Collatz{limit}, starts, [&](const auto& found) { CHECK(found == expected); },
          all_strategies);
    }
  }

  TEST_CASE("loops nest, follow each other and sit in arms") {
    const Columns<double, 1> x{whole_numbers<double>(population, 1, 40)};
    Columns<double, 1> expected;
    for (const double n : x[0]) {
      double y = 2 * (static_cast<int>(n) % 3 == 0 ? n * (n + 1) / 2 : n);
      while (y <= 1000) y *= 2;
      expected[0].push_back(y);
    }
    for_each_strategy<1>(
        ManyLoops{}, x, [&](const auto& found) { CHECK(found == expected); }, main_strategies);
  }

  TEST_CASE("marked loops give the plain results when they are regrouped") {
    const Columns<int, 1> starts{whole_numbers<int>(population, 1, 3000)};
    Columns<int, 1> expected;
    for (const int n : starts[0]) expected[0].push_back(MarkedLoops{}(0, n));
    for_each_strategy<1>(
        MarkedLoops{}, starts, [&](const auto& found) { CHECK(found == expected); },
        std::tuple{regrouped, regrouped_globally});
  }

  TEST_CASE("refilling repeats no write") {
    const Columns<int, 2> in{whole_numbers<int>(population, 0, 2, 1),
                             whole_numbers<int>(population, 1, 50, 2)};
    std::vector<int> expected(3);
    for (std::size_t i = 0; i < population; ++i) expected[in[0][i]] += in[0][i] == 1 ? in[1][i] : 1;
    with_each(main_strategies, [&](auto space, auto strategy) {
      const auto counters = to_view(space, std::vector<int>(3));
      CHECK(transformed<1>(space, strategy, Counts<decltype(counters)>{counters}, in)[0] == in[1]);
      CHECK(to_vector(space, counters) == expected);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
