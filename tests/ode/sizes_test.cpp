#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ode/cells.hpp"

namespace lockstep::test::ode {
namespace {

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

TEST_SUITE("ode_sizes") {
  TEST_CASE("systems of any size, with each kind of Jacobian, do not depend on their neighbours") {
    on_test_space([](auto space) {
      for (const int n : {1, 2, 7, 12}) check_rod(space, Rod<12>{n}, 45, 1e-7);
      check_rod<float>(space, Rod<12>{11}, 45, 1e-4);
      for (const int n : {3, 33, 71, 200}) {
        check_rod(space, Rod<200>{n}, n < 100 ? 23 : 9, 1e-6, bdf);
      }
      // On a GPU, so many cells make each warp take several, and then more.
      const int count = on_gpu() ? 70'000 : 23;
      check_rod(space, PlainRod{{19}}, count, 1e-6, bdf);
      check_rod(space, RodWithJacobian{{19}}, count, 1e-6, rosenbrock);
    });
  }
}

}  // namespace
}  // namespace lockstep::test::ode
