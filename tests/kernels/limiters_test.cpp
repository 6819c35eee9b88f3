#include <doctest/doctest.h>

#include <random>

#include <lockstep/kernels/limiters.hpp>

#include "flow/gas.hpp"
#include "support/sweep.hpp"

namespace lockstep::test {
namespace {

using perf::Limiter;

struct AllLimiters {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 4> operator()(Flow flow, Real a, Real b) const {
    return {{kernels::Minmod{}(flow, a, b), kernels::VanLeer{}(flow, a, b),
             kernels::MonotonizedCentral{}(flow, a, b), kernels::Superbee{}(flow, a, b)}};
  }
};

TEST_SUITE("limiters") {
  TEST_CASE("known values, extrema and constant data") {
    const Columns<double, 2> slopes{{{1, -3, 2, 1, 0, 0}, {3, -1, 3, -1, 5, 0}}};
    for_each_strategy<4>(AllLimiters{}, slopes, [](const Columns<double, 4>& limited) {
      CHECK(limited[0] == std::vector<double>{1, -1, 2, 0, 0, 0});
      CHECK(limited[1][0] == doctest::Approx(1.5).epsilon(1e-15));
      CHECK(limited[1][2] == doctest::Approx(2.4).epsilon(1e-15));
      CHECK(limited[1][5] == 0);
      CHECK(limited[2] == std::vector<double>{2, -2, 2.5, 0, 0, 0});
      CHECK(limited[3] == std::vector<double>{2, -2, 3, 0, 0, 0});
    });
  }

  TEST_CASE_TEMPLATE("agree with Sweby's forms, from tiny slopes to huge ones", Real, float,
                     double) {
    using Limits = std::numeric_limits<Real>;
    std::mt19937 random(1);
    std::uniform_real_distribution<Real> uniform(-1, 1);
    Columns<Real, 2> slopes;
    for (const Real scale : {Real(1), Limits::min() * 1e6F, Limits::max()}) {
      for (auto& column : slopes) {
        for (int i = 0; i < 1001; ++i) column.push_back(scale * uniform(random));
      }
    }
    Sizes<Real> sizes(1);
    for (auto& column : slopes) {
      for (int i = 0; i < 3000; ++i) {
        column.push_back(static_cast<Real>(sizes.sign() * sizes.any()));
      }
    }
    for_each_strategy<4>(AllLimiters{}, slopes, [&](const Columns<Real, 4>& limited) {
      const std::array kinds{Limiter::minmod, Limiter::van_leer, Limiter::monotonized_central,
                             Limiter::superbee};
      for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        int wrong = 0;
        for (std::size_t i = 0; i < slopes[0].size(); ++i) {
          const auto answer = perf::limited_slope(kinds[kind], slopes[0][i], slopes[1][i]);
          wrong += std::abs(limited[kind][i] - answer.outputs[0]) <=
                           2 * Limits::epsilon() * answer.scales[0]
                       ? 0
                       : 1;
        }
        CAPTURE(kind);
        CHECK(wrong == 0);
      }
    });
  }
}

}  // namespace
}  // namespace lockstep::test
