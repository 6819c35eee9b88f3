#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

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

/// Heat on a rod of n points, with a conductivity for each cell. A sine decays at a known rate.
template <int Most>
struct Rod {
  static constexpr int most_unknowns = Most;
  static constexpr bool is_autonomous = true;
  int n;

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int cell, Real /*t*/, const Real* y, Real* f) const {
    for (int i = 0; i < n; ++i) {
      const Real left = i > 0 ? y[i - 1] : Real(0);
      const Real right = i + 1 < n ? y[i + 1] : Real(0);
      f[i] = Real(cell % 7 * (n + 1) * (n + 1)) * (left - 2 * y[i] + right);
    }
  }

  [[nodiscard]] double exact(int cell, int i, double t) const {
    const auto mode = [&](int k) {
      const double angle = std::numbers::pi * k / (n + 1);
      return std::sin(angle * (i + 1)) *
             std::exp(-t * (cell % 7) * std::pow(2 * (n + 1) * std::sin(angle / 2), 2));
    };
    return mode(1) + 0.1 * mode(n);
  }
};

/// For plain numbers only, which gives differences.
struct PlainRod : Rod<40> {
  KOKKOS_FUNCTION void operator()(std::int64_t cell, double t, const double* y, double* f) const {
    Rod<40>::operator()(cell, t, y, f);
  }
};

struct RodWithJacobian : Rod<40> {
  KOKKOS_FUNCTION void jacobian(std::int64_t cell, double /*t*/, const double* /*y*/,
                                double* entries) const {
    const auto weight = static_cast<double>(cell % 7 * (n + 1) * (n + 1));
    for (int i = 0; i < n; ++i) {
      entries[i * n + i] = -2 * weight;
      if (i > 0) entries[i * n + i - 1] = entries[(i - 1) * n + i] = weight;
    }
  }
};

template <class T = double, class Space, class AnyRod, class... Method>
void check_rod(const Space& space, const AnyRod& rod, int count, double tolerance,
               Method... method) {
  constexpr double end = 0.05;
  CAPTURE(rod.n);
  Cells<Space, T> cells(space, count, rod.n,
                        [&](int cell, int i) { return rod.exact(cell, i, 0); });
  integrate("rod", space, method..., rod, cells.y, 0, end,
            {.relative = tolerance, .absolute = tolerance}, cells.records);
  cells.fetch();
  double worst = 0;
  bool twins_agree = true;
  for (int cell = 0; cell < count; ++cell) {
    for (int i = 0; i < rod.n; ++i) {
      worst = std::max(worst, std::abs(cells(cell, i) - rod.exact(cell, i, end)));
      twins_agree &= cells(cell, i) == cells(cell % 7, i);
    }
  }
  CHECK(worst <= 10 * tolerance);
  CHECK(twins_agree);
  CHECK(cells.record(6).steps < 400);  // a wrong Jacobian would still converge, but slowly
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

  TEST_CASE("systems of any size, with each kind of Jacobian, do not depend on their neighbours") {
    on_test_space([](auto space) {
      for (const int n : {1, 2, 7, 12}) check_rod(space, Rod<12>{n}, 45, 1e-7);
      check_rod<float>(space, Rod<12>{11}, 45, 1e-4);
      for (const int n : {3, 33, 71, 200})
        check_rod(space, Rod<200>{n}, n < 100 ? 23 : 9, 1e-6, bdf);
      // On a GPU, so many cells make each warp take several, and then more.
      const int count = on_gpu() ? 70'000 : 23;
      check_rod(space, PlainRod{{19}}, count, 1e-6, bdf);
      check_rod(space, RodWithJacobian{{19}}, count, 1e-6, rosenbrock);
    });
  }
}

}  // namespace
}  // namespace lockstep::test::ode
