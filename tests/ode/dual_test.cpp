#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <random>

#include <lockstep/ode/in_kernel.hpp>

#include "ode/cells.hpp"

namespace lockstep::test::ode {
namespace {

/// Each rate is another function of the first two unknowns.
struct Functions {
  static constexpr int unknowns = 45;

  template <class Real>
  KOKKOS_FUNCTION void operator()(std::int64_t /*cell*/, Real /*t*/, const Real* y, Real* f) const {
    using lockstep::clamp, lockstep::max, lockstep::min;
    const Real a = y[0];
    const Real b = y[1];
    Real changed = a;
    changed *= b;
    changed += 2;
    changed /= a;
    changed -= b;
    const Real all[unknowns] = {a + b,
                                1 - a,
                                a - 3.0F,
                                -a * b,
                                a / b,
                                2 / b,
                                +a / 3,
                                changed,
                                exp(a),
                                expm1(a),
                                log(a),
                                log1p(a),
                                log2(a),
                                log10(a),
                                sqrt(a),
                                cbrt(a),
                                sin(a),
                                cos(a),
                                tan(a),
                                asin(a),
                                acos(a),
                                atan(a),
                                sinh(a),
                                cosh(a),
                                tanh(a),
                                erf(a),
                                fabs(a - b),
                                abs(b - a),
                                floor(a) + ceil(b),
                                trunc(a) + round(4 + b / 8),
                                pow(a, b),
                                pow(a, 2.5),
                                pow(2, b),
                                pow(-a, 3),
                                hypot(a, b),
                                atan2(a, b),
                                copysign(a, a - b),
                                min(a, b),
                                max(a, 0.5),
                                fmin(a, b),
                                fmax(a, b),
                                clamp(a, 0.3, b),
                                fma(a, b, 2),
                                lockstep::select(a > b && isfinite(a), a * a, 1),
                                1 / (1 + b * exp(1e4 * (a + b)))};
    for (int i = 0; i < unknowns; ++i) f[i] = all[i];
  }
};

/// Cooling by a table of power laws, with marked branches and loops.
struct Cooling {
  static constexpr int unknowns = 1;
  ConstLaneView<Kokkos::View<const double*, Kokkos::HostSpace>> slopes;

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int /*cell*/, Real /*t*/, const Real* y, Real* f) const {
    Real root = y[0] + 1;  // of y^2, by Newton's method
    LOCKSTEP_WHILE (fabs(root * root - y[0] * y[0]) > 1e-14 * root * root)
      root = (root + y[0] * y[0] / root) / 2;
    f[0] = -slopes(Like<Real, int>(clamp(root, 0, 1.5))) * root;
  }
};

TEST_SUITE("dual_numbers") {
  TEST_CASE("every function's derivatives agree with central differences") {
    constexpr int n = Functions::unknowns;
    std::mt19937 random(24);
    std::uniform_real_distribution<double> share(0.1, 0.9);
    for (int trial = 0; trial < 20; ++trial) {
      const std::array<double, n> y{share(random), share(random)};
      std::array<double, std::size_t{n} * n> jacobian{};
      jacobian_in_thread(Functions{}, 0, 0, y.data(), n, jacobian.data());
      for (int j = 0; j < 3; ++j) {
        const auto rates_at = [&](double offset) {
          std::array<double, n> moved = y;
          std::array<double, n> rates{};
          moved[j] += offset;
          Functions{}(0, 0.0, moved.data(), rates.data());
          return rates;
        };
        const auto above = rates_at(1e-6);
        const auto below = rates_at(-1e-6);
        for (int i = 0; i < n; ++i) {
          CAPTURE(i);
          CHECK(jacobian[i * n + j] == doctest::Approx((above[i] - below[i]) / 2e-6).epsilon(1e-7));
        }
      }
    }
  }

  TEST_CASE("roots of zero, and exponentials that overflow, leave the other derivatives finite") {
    constexpr int n = Functions::unknowns;
    const std::array<double, n> y{0, 0.5};
    std::array<double, std::size_t{n} * n> jacobian{};
    jacobian_in_thread(Functions{}, 0, 0, y.data(), n, jacobian.data());
    for (std::size_t i = 8; i < n; ++i) CHECK(std::isfinite(jacobian[i * n] + jacobian[i * n + 1]));
  }

  TEST_CASE("dual numbers in lanes go through loops and tables") {
    const double slopes[] = {3, 1};
    const Kokkos::View<double**, Kokkos::HostSpace> y("y", 11, 1);
    for (int cell = 0; cell < 11; ++cell) y(cell, 0) = 1 + 0.1 * cell;
    const Cooling cooling{Kokkos::View<const double*, Kokkos::HostSpace>(slopes, 2)};
    integrate("cool", Kokkos::DefaultHostExecutionSpace(), rosenbrock, cooling, y, 0, 1,
              {.relative = 1e-9});
    for (int cell = 0; cell < 11; ++cell) {
      CHECK(y(cell, 0) ==
            doctest::Approx(std::exp(-3 * (1 - std::log(1 + 0.1 * cell)))).epsilon(1e-7));
    }
  }
}

}  // namespace
}  // namespace lockstep::test::ode
