// LOCKSTEP_IF and the loops, under the strategies, against the same code with plain statements.

#include <cmath>

#include <lockstep/flow/lane_view.hpp>
#include <lockstep/flow/profile.hpp>
#include <lockstep/flow/reduced_equation.hpp>
#include <lockstep/flow/statements.hpp>

#include "support/errors.hpp"
#include "support/flow.hpp"
#include "support/stops.hpp"

namespace lockstep::test {
namespace {

/// Inputs are whole numbers, so every strategy must give the very numbers that `Kernel::plain`
/// does.
template <class Kernel, std::size_t Outputs = 2, class Strategies = decltype(main_strategies)>
void check_against_plain(const Strategies& chosen = main_strategies) {
  const Columns<double, 2> in{whole_numbers<double>(1003, -9, 30, 1),
                              whole_numbers<double>(1003, -9, 30, 2)};
  Columns<double, Outputs> expected;
  for (std::size_t i = 0; i < in[0].size(); ++i) {
    const std::array<double, Outputs> right = Kernel::plain(in[0][i], in[1][i]);
    for (std::size_t o = 0; o < Outputs; ++o) expected[o].push_back(right[o]);
  }
  for_each_strategy<Outputs>(
      Kernel{}, in, [&](const auto& results) { CHECK(results == expected); }, chosen);
}

template <class Real>
[[gnu::noinline]] KOKKOS_FUNCTION void order(Real& low, Real& high) {
  LOCKSTEP_IF (low > high) {
    const Real was_low = low;
    low = high;
    high = was_low;
  }
}

struct Chains {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 2> operator()(Flow /*flow*/, Real a, Real b) const {
    Real list[2] = {a, b};
    Like<Real, int> kind = 0;
    Like<Real, bool> is_odd = false;
    LOCKSTEP_IF (a > 20) {
      order(list[1], list[0]);
    } else LOCKSTEP_IF (b) {
      kind = 1;
      LOCKSTEP_IF (a < 0) is_odd = true;
      order(list[0], list[1]);
    } else {
      kind += 2;
    }
    return {{list[0] * 100 + list[1], Real(kind + 10 * is_odd)}};
  }

  static std::array<double, 2> plain(double a, double b) {
    if (a > 20) return {std::max(a, b) * 100 + std::min(a, b), 0};
    if (b != 0) return {std::min(a, b) * 100 + std::max(a, b), a < 0 ? 11.0 : 1.0};
    return {a * 100 + b, 2};
  }
};

struct Jumps {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 2> operator()(Flow /*flow*/, Real a, Real b) const {
    Real sum = 0;
    Like<Real, int> n;
    LOCKSTEP_FOR (n = 0, n < a, ++n) {
      LOCKSTEP_IF (n % 3 == 1) LOCKSTEP_CONTINUE;
      LOCKSTEP_IF (n > 4) {
        LOCKSTEP_IF (sum > 2 * b) {
          sum = -sum;
          LOCKSTEP_BREAK;
        }
        sum += 1;
      }
      sum += n;
    }
    // Nothing but its break tells this loop that it has lanes.
    LOCKSTEP_WHILE (true) {
      b += 7;
      LOCKSTEP_IF (b > a) LOCKSTEP_BREAK;
      sum *= 2;
    }
    return {{sum, n + b}};
  }

  static std::array<double, 2> plain(double a, double b) {
    double sum = 0;
    int n = 0;
    for (; n < a; ++n) {
      if (n % 3 == 1) continue;
      if (n > 4 && sum > 2 * b) {
        sum = -sum;
        break;
      }
      sum += n > 4 ? n + 1 : n;
    }
    while ((b += 7) <= a) sum *= 2;
    return {sum, n + b};
  }
};

struct NestedLoops {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 2> operator()(Flow /*flow*/, Real a, Real b) const {
    Real steps = 0;
    LOCKSTEP_FOR (int round = 0, round < 9, ++round) {
#if defined(__clang__)
      LOCKSTEP_IF (round > 0 && steps > 11) LOCKSTEP_BREAK;
#endif
      Real left = a;
      LOCKSTEP_WHILE (left > 0) {
        left -= 4;
        LOCKSTEP_IF (left == b) LOCKSTEP_BREAK;
        steps++;
      }
      a -= 1;
#if !defined(__clang__)
      LOCKSTEP_IF (steps > 11) LOCKSTEP_BREAK;
#endif
    }
    return {{steps, a}};
  }

  static std::array<double, 2> plain(double a, double b) {
    double steps = 0;
    for (int round = 0; round < 9 && steps <= 11; ++round, --a) {
      for (auto left = static_cast<int>(a); left > 0 && left - 4 != b; left -= 4) ++steps;
    }
    return {steps, a};
  }
};

/// Arms and bodies that assign outside themselves, and that hold statements.
struct BothSpellings {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 2> operator()(Flow flow, Real a, Real b) const {
    Real y = a;
    flow.branch(a < 0, [&](auto) { y = 0; });
    const auto doubled = [](Real x) {
      LOCKSTEP_WHILE (true) {  // which would never end for x <= 0
        LOCKSTEP_IF (x > 50) LOCKSTEP_BREAK;
        x *= 2;
      }
      return x;
    };
    const Real z = flow.match(when(b > 20, [&](auto f) { return f.call(doubled, b); }),
                              when(b > 0, [&](auto) { return y += doubled(b); }),
                              otherwise([&](auto) { return b; }));
    const auto counted = flow.loop(40, a, [&](auto, Real& left) { return ++y, --left < 0; });
    return {{y, doubled(max(z, 1)) + counted.state}};
  }

  static std::array<double, 2> plain(double a, double b) {
    const auto doubled = [](double x) {
      return std::ldexp(x, std::max(0, std::ilogb(50 / x) + 1));
    };
    const double y = std::max(a, 0.0) + (b > 0 && b <= 20 ? doubled(b) : 0);
    const double z = b > 20 ? doubled(b) : b > 0 ? y : b;
    return {y + std::max(a, 0.0) + 1, doubled(std::max(z, 1.0)) + std::min(a, 0.0) - 1};
  }
};

/// Under `regrouped`, lanes pause in flow's loop while the marked loop around it goes on.
struct PausesInLoop {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 2> operator()(Flow flow, Real a, Real b) const {
    Real sum = 0;
    LOCKSTEP_WHILE (b > 0) {
      sum += flow.loop(900, a * a, [](auto, Real& left) { return --left < 0; }).state;
      b -= 11;
    }
    return {{sum, b}};
  }

  static std::array<double, 2> plain(double a, double b) {
    const double rounds = std::ceil(std::max(b, 0.0) / 11);
    return {a == 30 ? 0 : -rounds, b - 11 * rounds};
  }
};

template <class Real>
struct Tensor {
  Real entries[3][3];
  Real trace;
};

struct LocalArrays {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 2> operator()(Flow flow, Real a, Real b) const {
    const Like<Real, int> k = abs(Like<Real, int>(a)) % 3;
    const double weights[] = {2, 3, 5};
    Tensor<Real> t{{{a, 1, 2}, {3, b, 4}, {5, 6, 7}}, a + b};
    LOCKSTEP_IF (b > 3) at(t.entries[2], k) += at(weights, k);
    const Tensor<Real> chosen = flow.select(a > b, t, Tensor<Real>{});
    return {{t.entries[2][0] + 10 * t.entries[2][1] + 100 * t.entries[2][2],
             at(chosen.entries[1], k) + chosen.trace}};
  }

  static std::array<double, 2> plain(double a, double b) {
    const int k = std::abs(static_cast<int>(a)) % 3;
    return {765 + (b > 3 ? std::array{2, 30, 500}[k] : 0.0),
            a > b ? std::array{3.0, b, 4.0}[k] + a + b : 0};
  }
};

struct MixedPrecision {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 4> operator()(Flow flow, Real x) const {
    Real narrowed = x * 4.39e-53 * 1.989e33;
    const Real chosen = flow.select(x > 1, 1e-60, 1e60) * 1e-30 * 1e55 * (x > 1);
    return {{narrowed, Real(x > 0.1), chosen, lockstep::sin(3e5F * x / 2)}};
  }
};

struct Polynomial {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x) const {
    const Real square = x * x;
    return flow.branch(
        x > 0.4, [&](auto) { return square * 0.3 + exp(x) * x; },
        [&](auto) { return square - 0.7; });
  }
};

enum class Mistake { none, plain_return, plain_break, return_from_loop, break_after_continue };

struct Leaves {
  Mistake mistake;

  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real x) const {
    for (int pass = 0; pass < 2; ++pass) {
      LOCKSTEP_IF (x > 1) {
        if (mistake == Mistake::plain_return) return x;
        if (mistake == Mistake::plain_break) break;
      }
    }
    LOCKSTEP_WHILE (x > 1) {
      if (mistake == Mistake::return_from_loop) return x;
      x -= 1;
      if (mistake != Mistake::break_after_continue) continue;
      LOCKSTEP_IF (x > 1) LOCKSTEP_CONTINUE;
      break;
    }
    return x;
  }
};

struct Clamps {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real x) const {
    LOCKSTEP_IF (x < 0)
      x = 0;
    else
      x = sqrt(x);
    return x;
  }
};

TEST_SUITE("statements") {
  TEST_CASE("assignment in a chain of arms reaches variables, entries and references") {
    check_against_plain<Chains>(all_strategies);
  }

  TEST_CASE("loops have a limit for each element, break and continue") {
    check_against_plain<Jumps>(std::tuple{branching, flattened, wide, wider, regrouped});
    check_against_plain<NestedLoops>();
  }

  TEST_CASE("statements and flow's arms mix, and both may assign outside themselves") {
    check_against_plain<BothSpellings>(
        std::tuple_cat(main_strategies, std::tuple{flattened_arithmetic}));
    check_against_plain<PausesInLoop>(std::tuple{regrouped});
  }

  TEST_CASE("a local array takes an index from the data, and a struct may hold a 3 x 3 array") {
    check_against_plain<LocalArrays>(in_order);
  }

  TEST_CASE("a double constant makes a float's arithmetic double, as in C++") {
    const auto check = [](const Columns<float, 4>& results) {
      CHECK(results[0][0] == static_cast<float>(2 * 4.39e-53 * 1.989e33));
      CHECK(results[1] == std::vector<float>{1, 1, 0});
      CHECK(results[2][0] == 1e-35F);
      CHECK(results[3][0] == doctest::Approx(0.1070637));
    };
    for_each_strategy<4>(MixedPrecision{}, Columns<float, 1>{{{2, 0.1F, 0.09F}}}, check,
                         std::tuple{branching, flattened, wide});
  }

  TEST_CASE("autotuned gives the same bits on every call, whichever strategy it tries") {
    Columns<double, 1> x{whole_numbers<double>(999, 0, 9999)};
    for (double& value : x[0]) value /= 9973;
    on_test_space([&](auto space) {
      const auto first = transformed<1>(space, autotuned, Polynomial{}, x);
      for (int call = 0; call < 40; ++call) {
        CHECK(transformed<1>(space, autotuned, Polynomial{}, x) == first);
      }
    });
  }

  TEST_CASE("a plain jump that lanes cannot make stops the program, and is named") {
    const auto message = [](auto strategy, Mistake mistake) {
      const Kokkos::DefaultHostExecutionSpace host;
      const auto x = to_view(host, std::vector<double>{0, 2, 3});
      return last_words(
          [&] { transform("", host, strategy, Leaves{mistake}, inputs(x), outputs(x)); });
    };
    CHECK(message(skipping, Mistake::none) == "(it returned)");
    CHECK(message(branching, Mistake::plain_return) == "(it returned)");
    CHECK(message(skipping, Mistake::plain_return) == Has{"a plain return"});
    CHECK(message(skipping, Mistake::return_from_loop) == Has{"a plain return"});
    CHECK(message(skipping, Mistake::plain_break) == Has{"statements_test.cpp:"});
    CHECK(message(skipping, Mistake::break_after_continue) == Has{"a plain break"});
    CHECK(message(branching, Mistake::plain_break) == Has{"a plain break"});
  }

  TEST_CASE("profile and reduced_equation see statements") {
    const auto x = to_view(Kokkos::DefaultHostExecutionSpace(), std::vector<double>{0, 2, 3, 5});
    const Profile found = profile(Leaves{Mistake::none}, inputs(x), outputs(), {4});
    REQUIRE(found.sites.size() == 2);
    CHECK(found.sites[0].arms == std::vector{0.75, 0.25});
    CHECK(found.sites[1].iterations == 7.0 / 4);
    CHECK(found.sites[1].widths[0].live == 7.0 / 16);
    CHECK(profile(Jumps{}, inputs(x, x), outputs()).sites[0].visits == 4);

    CHECK(reduced_equation(Clamps{}, inputs(x)).text ==
          "t1 = x1 < 0\nt2 = select(t1, 0, x1)\ny1 = select(t1, t2, sqrt(t2))\n");
    CHECK(error_of([&] { return reduced_equation(Leaves{Mistake::none}, inputs(x)); }) ==
          Has{"cannot show the loop"});
  }
}

}  // namespace
}  // namespace lockstep::test
