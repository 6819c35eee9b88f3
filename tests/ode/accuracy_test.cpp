#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "ode/cells.hpp"
#include "ode/problems.hpp"

namespace lockstep::test::ode {
namespace {

/// Returns the results of the tightest tolerance.
template <class Problem, class Space, class... Method>
Cells<Space> check_reference(const Space& space, Method... method) {
  constexpr int count = 3;
  const auto check_with = [&](double tolerance) {
    CAPTURE(tolerance);
    Cells cells(space, count, Problem::unknowns, [](int, int i) { return Problem::start[i]; });
    integrate("test set", space, method..., Problem{}, cells.y, 0, Problem::end,
              {.relative = tolerance, .absolute = tolerance * Problem::scale}, cells.records);
    cells.fetch();
    for (int i = 0; i < Problem::unknowns; ++i) {
      const double expected = Problem::reference[i];
      CHECK(std::abs(cells(0, i) - expected) <=
            10 * tolerance * (std::abs(expected) + Problem::scale));
      CHECK(cells(count - 1, i) == cells(0, i));
    }
    CHECK(cells.record(0).time == Problem::end);
    return cells;
  };
  check_with(1e-4);
  check_with(1e-7);
  return check_with(1e-10);
}

/// y = (exp(sin t), 1 / (1 + t^2)), from equations that are neither linear nor autonomous.
struct Smooth {
  static constexpr int unknowns = 2;

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int /*cell*/, Real t, const Real* y, Real* f) const {
    f[0] = y[0] * cos(t) + y[1] * (1 + t * t) - 1;
    f[1] = -2 * t * y[1] * y[1] + log(y[0]) - sin(t);
  }

  static double exact(double t, int i) { return i == 0 ? std::exp(std::sin(t)) : 1 / (1 + t * t); }
};

struct Outcome {
  double error;
  int steps;
};

template <class Space, class Method>
Outcome solve_smooth(const Space& space, Method method, double t0, double t1,
                     const OdeOptions<2>& options) {
  Cells cells(space, 1, 2, [&](int, int i) { return Smooth::exact(t0, i); });
  Kokkos::deep_copy(cells.records, OdeRecord{.step = std::min(options.longest_step, 0.1)});
  integrate("smooth", space, method, Smooth{}, cells.y, t0, t1, options, cells.records);
  cells.fetch();
  return {std::hypot(cells(0, 0) - Smooth::exact(t1, 0), cells(0, 1) - Smooth::exact(t1, 1)),
          cells.record(0).steps};
}

double order_between(Outcome coarse, Outcome fine) {
  return std::log(coarse.error / fine.error) / std::log(1.0 * fine.steps / coarse.steps);
}

/// It follows y = 1 while it is stiff, and drifts once the stiffness has faded, as in a freeze-out.
struct Fading {
  static constexpr int unknowns = 1;
  double stiffness;

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int /*cell*/, Real t, const Real* y, Real* f) const {
    f[0] = Real(0.1) - Real(stiffness) * exp(-t * t * t * t) * (y[0] - 1);
  }

  /// By the midpoint rule, for what survives of the drift at each time.
  [[nodiscard]] double exact(double end) const {
    constexpr int points = 100'000;
    const double width = end / points;
    double decay = 0;
    double y = 1;
    for (int p = points - 1; p >= 0; --p) {
      const double own = stiffness * std::exp(-std::pow((p + 0.5) * width, 4)) * width;
      y += 0.1 * width * std::exp(-decay - own / 2);
      decay += own;
    }
    return y;
  }
};

template <class T, class Space, class Method>
void check_fading(const Space& space, Method method, double tolerance) {
  for (const double stiffness : {1e3, 1e6, 1e9, 1e12, 1e15, 1e18}) {
    CAPTURE(stiffness);
    Cells<Space, T> cells(space, 1, 1, [](int, int) { return 1; });
    integrate("fading", space, method, Fading{stiffness}, cells.y, 0, 10, {.relative = tolerance});
    cells.fetch();
    CHECK(std::abs(cells(0, 0) / Fading{stiffness}.exact(10) - 1) <= 10 * tolerance);
  }
}

TEST_SUITE("ode_accuracy") {
  TEST_CASE("the default method reaches the published values of the test set") {
    on_test_space([](auto space) {
      const auto robertson = check_reference<Robertson>(space);
      CHECK(std::abs(robertson(0, 0) + robertson(0, 1) + robertson(0, 2) - 1) < 1e-13);
      const auto hires = check_reference<Hires>(space);
      CHECK(std::abs(hires(0, 6) + hires(0, 7) - 0.0057) < 1e-15);
      const auto air = check_reference<Pollution>(space);
      CHECK(std::abs(air(0, 16) + air(0, 17) - 0.007) < 1e-15);  // the sulphur
      CHECK(air.record(0).jacobians < air.record(0).steps / 20);
      check_reference<VanDerPol>(space);
      check_reference<Oregonator>(space);
    });
  }

  TEST_CASE("so does the other implicit method") {
    on_test_space([](auto space) {
      const auto robertson = check_reference<Robertson>(space, bdf);
      CHECK(std::abs(robertson(0, 0) + robertson(0, 1) + robertson(0, 2) - 1) < 1e-13);
      check_reference<VanDerPol>(space, bdf);
      check_reference<Hires>(space, rosenbrock);
      check_reference<Pollution>(space, rosenbrock);
    });
  }

  TEST_CASE("each method converges with order 5, forwards and backwards") {
    on_test_space([](auto space) {
      for (const double direction : {1, -1}) {
        const auto in_equal_steps = [&](auto method, double step) {
          return solve_smooth(space, method, 1 - direction, 1 + direction,
                              {.relative = 0.5, .absolute = 1, .longest_step = step});
        };
        const auto order_of = [&](auto method) {
          return order_between(in_equal_steps(method, 1.0 / 32), in_equal_steps(method, 1.0 / 64));
        };
        CHECK(std::abs(order_of(dormand_prince) - 5) < 0.3);
        CHECK(std::abs(order_of(rosenbrock) - 5) < 0.3);

        // BDF starts at order 1, so it must be free to choose its steps.
        const auto within = [&](double tolerance) {
          return solve_smooth(space, bdf, 1 - direction, 1 + direction,
                              {.relative = tolerance, .absolute = tolerance});
        };
        CHECK(std::abs(order_between(within(1e-8), within(1e-12)) - 5) < 1);
      }
    });
  }

  TEST_CASE("a Jacobian from when a cell was stiff does not hide that it has stopped being so") {
    on_test_space([](auto space) {
      check_fading<double>(space, rosenbrock, 1e-6);
      check_fading<double>(space, bdf, 1e-6);
      check_fading<float>(space, rosenbrock, 1e-4);
      check_fading<float>(space, bdf, 1e-4);
    });
  }
}

}  // namespace
}  // namespace lockstep::test::ode
