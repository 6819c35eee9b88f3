// select, branch, match and the maths, under the strategies, against plain C++.

#include <doctest/doctest.h>

#include <algorithm>
#include <cfenv>

#include <lockstep/flow/math.hpp>

#include "support/floats.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

template <class Real>
constexpr auto epsilon = std::numeric_limits<Real>::epsilon();

struct Operations {
  bool enabled = true;

  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 17> operator()(Flow flow, Real a, Real b) const {
    const auto is_nan = a != a;  // NOLINT(misc-redundant-expression)
    constexpr Real two = 2;
    Real sum = a;
    sum += b;
    sum *= two;
    return {{flow.select(is_nan || a >= 0 || a < 0, 1, b), lockstep::min(a, b), lockstep::max(a, b),
             lockstep::abs(a), lockstep::sqrt(a), -a, 2.0F * a, a * 2.0F, sum,
             flow.select(is_nan, Real(1), 0), flow.select(!(a < b), a, b),
             flow.select(enabled && a >= b, a, 0), flow.select(a <= b || !enabled, a, 0),
             flow.select(enabled, a, 5), flow.select((a > 0) != (b > 0), a, b),
             flow.select((a > 0) == (b > 0), a, b), epsilon<Real>}};
  }
};

template <class Real>
std::array<Real, 17> plain_operations(Real a, Real b) {
  return {1,
          std::min(a, b),
          std::max(a, b),
          std::fabs(a),
          std::sqrt(a),
          -a,
          2 * a,
          2 * a,
          (a + b) * 2,
          Real(std::isnan(a)),
          a < b ? b : a,
          a >= b ? a : 0,
          a <= b ? a : 0,
          a,
          (a > 0) != (b > 0) ? a : b,
          (a > 0) == (b > 0) ? a : b,
          std::numeric_limits<Real>::epsilon()};
}

struct Nested {
  template <class Flow, class Real>
  KOKKOS_FUNCTION auto operator()(Flow flow, Real x) const {
    using Pair = Kokkos::Array<Real, 2>;
    const auto small = [&](auto f) {
      return Pair{{2, f.branch(x > 5, [&](auto) { return x * x; }, [](auto) { return 0.5; })}};
    };
    return flow.match(when(x < 0, [&](auto) { return Pair{{1, -x}}; }), when(x < 10, small),
                      otherwise([&](auto) { return Pair{{3, x}}; }));
  }
};

struct GuardedReciprocal {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real d) const {
#if defined(__clang__) && !LOCKSTEP_GPU_PASS
#pragma clang fp exceptions(maytrap)  // or Clang, under `branching`, divides ahead of the test
#endif
    return flow.branch(d > 0, [&](auto) { return 1 / d; }, [](auto) { return 0; });
  }
};

struct OptionalFactor {
  const double* factor = nullptr;

  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x) const {
    const auto scaled = [&](auto) { return *factor * x; };
    const auto same = [&](auto) { return x; };
    return flow.branch(factor != nullptr, scaled, same) +
           flow.match(when(x < 0, same), when(factor == nullptr, same), otherwise(scaled));
  }
};

// Names that a user might have, beside the library's own that a kernel's numbers bring into scope.
template <class Real>
KOKKOS_FUNCTION Real evaluate(Real x) {
  return 1 / x;
}

struct Reciprocal {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real&& rho) const {
    Real result = evaluate(rho);
    return result *= 1;
  }
};

template <class View>
struct UsersOwnKernel {
  View d, by_branching, by_flattening;

  KOKKOS_FUNCTION void operator()(Index i) const {
    by_branching(i) = GuardedReciprocal{}(branching, d(i));
    by_flattening(i) = GuardedReciprocal{}(flattened, d(i));
  }
};

/// Makes the usual floating-point exceptions fatal on this thread.
class Traps {
 public:
  static constexpr int fatal = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW;

  Traps() {
    std::feholdexcept(&before_);
    feenableexcept(fatal);
  }
  Traps(const Traps&) = delete;
  Traps& operator=(const Traps&) = delete;
  ~Traps() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_{};
};

TEST_SUITE("control") {
  TEST_CASE_TEMPLATE("every operation is that of plain C++ on special values", Real, float,
                     double) {
    Columns<Real, 2> pairs;
    for (const Real a : special_values<Real>()) {
      for (const Real b : special_values<Real>()) {
        pairs[0].push_back(a);
        pairs[1].push_back(b);
      }
    }
    for_each_strategy<17>(Operations{}, pairs, [&](const Columns<Real, 17>& results) {
      for (std::size_t i = 0; i < pairs[0].size(); ++i) {
        const auto expected = plain_operations(pairs[0][i], pairs[1][i]);
        for (std::size_t op = 0; op < expected.size(); ++op) {
          INFO("operation ", op, " of ", pairs[0][i], " and ", pairs[1][i]);
          CHECK(identical(results[op][i], expected[op]));
        }
      }
    });
  }

  TEST_CASE("match takes the first case that holds, and arms nest") {
    const Columns<double, 1> x{{{-4, 0, 5, 6, 10, 12, -1}}};
    for_each_strategy<2>(
        Nested{}, x,
        [](const Columns<double, 2>& results) {
          CHECK(results[0] == std::vector<double>{1, 2, 2, 2, 3, 3, 1});
          CHECK(results[1] == std::vector<double>{4, 0.5, 0.5, 36, 10, 12, 1});
        },
        std::tuple_cat(all_strategies, std::tuple{flattened_arithmetic}));
  }

  TEST_CASE("the arithmetic blend, and only it, lets an arm's infinity through") {
    const auto check = [](const auto& results) {
      CHECK(std::isnan(results[0][0]));
      CHECK(results[0][1] == 0.5);
    };
    for_each_strategy<1>(GuardedReciprocal{}, Columns<double, 1>{{{0, 2}}}, check,
                         std::tuple{flattened_arithmetic});
  }

  TEST_CASE("arms that are not taken, and spare lanes, neither trap nor raise flags") {
    const Traps traps;
    const int enabled = fegetexcept();
    for_each_strategy<1>(
        GuardedReciprocal{}, Columns<double, 1>{{{0, 2, 0, -1}}},
        [](const auto& results) { CHECK(results[0] == std::vector<double>{0, 0.5, 0, 0}); },
        all_strategies);
    for_each_strategy<1>(
        Reciprocal{}, Columns<double, 1>{{{4}}},
        [](const auto& results) { CHECK(results[0][0] == 0.25); }, main_strategies);
    CHECK(std::fetestexcept(Traps::fatal) == 0);
    CHECK(fegetexcept() == enabled);
  }

  TEST_CASE("a condition that is the same for all elements skips its other arm") {
    for_each_strategy<1>(
        OptionalFactor{}, Columns<double, 1>{{{4}}},
        [](const auto& results) { CHECK(results[0][0] == 8); }, main_strategies);
  }

  TEST_CASE("a kernel can be called inside the user's own parallel_for") {
    on_test_space([](auto space) {
      const std::vector<double> d{0, 4, -2};
      const UsersOwnKernel<decltype(to_view(space, d))> kernel{to_view(space, d), to_view(space, d),
                                                               to_view(space, d)};
      Kokkos::parallel_for("own", detail::range(space, 3), kernel);
      const std::vector<double> expected{0, 0.25, 0};
      CHECK(to_vector(space, kernel.by_branching) == expected);
      CHECK(to_vector(space, kernel.by_flattening) == expected);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
