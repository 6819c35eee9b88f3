#include <lockstep/kernels/exact_riemann.hpp>

#include "support/catalogue.hpp"

namespace lockstep::test {
namespace {

/// How far a star state is from obeying the laws across one wave: the isentrope and the Riemann
/// invariant in a rarefaction, and the Rankine-Hugoniot conditions in a shock. `sign` is -1 on the
/// left.
double violation(double gamma, double sign, double rho, double u, double p, double rho_star,
                 double u_star, double p_star) {
  const double c = std::sqrt(gamma * p / rho);
  const double c_star = std::sqrt(gamma * p_star / rho_star);
  const double speeds = c + c_star + std::abs(u) + std::abs(u_star);
  const double jump = sign * (u_star - u);
  if (p_star <= p) {
    return std::abs(p_star / p / std::pow(rho_star / rho, gamma) - 1) +
           std::abs(jump - 2 * (c_star - c) / (gamma - 1)) / speeds;
  }
  const double squeeze = 1 / rho - 1 / rho_star;
  const double heating = (p_star / rho_star - p / rho) / (gamma - 1);
  return (std::abs(heating - (p_star + p) / 2 * squeeze) +
          std::abs(jump * std::abs(jump) - (p_star - p) * squeeze)) /
         (speeds * speeds);
}

TEST_SUITE("riemann") {
  TEST_CASE("Toro's five tests") {
    const Columns<double, 6> problems{{{1, 1, 1, 1, 5.99924},
                                       {0, -2, 0, 0, 19.5975},
                                       {1, 0.4, 1000, 0.01, 460.894},
                                       {0.125, 1, 1, 1, 5.99242},
                                       {0, 2, 0, 0, -6.19633},
                                       {0.1, 0.4, 0.01, 100, 46.0950}}};
    const Columns<double, 5> published{{{0.30313, 0.00189, 460.894, 46.0950, 1691.64},
                                        {0.92745, 0, 19.5975, -6.19633, 8.68975},
                                        {0.42632, 0.02185, 0.57506, 5.99242, 14.2823},
                                        {0.26557, 0.02185, 5.99924, 0.57511, 31.0426},
                                        {1, 1, 1, 1, 1}}};
    const auto check = [&](const Columns<double, 5>& found) {
      for (std::size_t q = 0; q < 5; ++q) {
        for (std::size_t test = 0; test < 5; ++test) {
          INFO("test ", test + 1, ", quantity ", q);
          CHECK(std::abs(found[q][test] - published[q][test]) <=
                1e-5 + 1e-5 * std::abs(published[q][test]));
        }
      }
    };
    for_each_strategy<5>(kernels::ExactRiemann{}, problems, check, main_strategies);
  }

  TEST_CASE("the star state obeys the wave relations, for states that differ by many decades") {
    perf::Random r(1);
    const auto decades = [&](double count) { return std::pow(10, r.between(-count, count)); };
    int wrong = 0;
    for (int trial = 0; trial < 20'000; ++trial) {
      const double gamma = r.between(1.05, 3);
      const std::array s{decades(3), r.between(-1, 1) * decades(2), decades(5),
                         decades(3), r.between(-1, 1) * decades(2), decades(5)};
      const auto star = kernels::ExactRiemann{gamma}(branching, s[0], s[1], s[2], s[3], s[4], s[5]);
      if (star.p == 0) continue;
      const double worst = violation(gamma, -1, s[0], s[1], s[2], star.rho_left, star.u, star.p) +
                           violation(gamma, 1, s[3], s[4], s[5], star.rho_right, star.u, star.p);
      wrong += star.converged && worst < 1e-9 ? 0 : 1;
    }
    CHECK(wrong == 0);
  }

  TEST_CASE("a vacuum is a result, and a negative pressure is reported") {
    const auto vacuum = kernels::ExactRiemann{}(branching, 1.0, -9.0, 1.0, 1.0, 11.0, 1.0);
    CHECK(vacuum.converged);
    CHECK(vacuum.p + vacuum.rho_left + vacuum.rho_right == 0);
    CHECK(vacuum.u == 1);
    CHECK_FALSE(kernels::ExactRiemann{}(branching, 1.0, 0.0, -1.0, 1.0, 0.0, 1.0).converged);
  }

  TEST_CASE_TEMPLATE("a stellar interior, in centimetres, grams and seconds", Real, float, double) {
    const Columns<Real, 6> problem{
        {{8.14e9}, {1.58e8}, {9.18e27}, {5.62e10}, {-1.86e8}, {3.64e27}}};
    for_each_strategy<5>(kernels::ExactRiemann{5.0 / 3}, problem, [](const auto& star) {
      CHECK(star[3][0] == near(1.02e11, 0.005));
      CHECK(star[4][0] == 1);
    });
  }

  TEST_CASE("in float") {
    on_test_space(
        [](auto space) { check_in_float<6, 5>(space, "riemann", kernels::ExactRiemann{}); });
  }
}

}  // namespace
}  // namespace lockstep::test
