#include <lockstep/kernels/activation.hpp>
#include <lockstep/kernels/piecewise_polynomial.hpp>
#include <lockstep/kernels/safeguarded_newton.hpp>

#include "support/catalogue.hpp"
#include "support/errors.hpp"

namespace lockstep::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Table = kernels::PiecewisePolynomial<double, Host>;

/// Plain Newton cycles on the first, and meets a zero slope on the second and a step in the third.
struct Awkward {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x, Real kind) const {
    return flow.match(when(kind == 0, [&](auto) { return x * x * x - 2 * x + 2; }),
                      when(kind == 1, [&](auto) { return 8 - x * x * x; }),
                      otherwise([&](auto f) { return f.select(x < 0.25, -1, 1); }));
  }
};

struct AwkwardSlope {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x, Real kind) const {
    return flow.select(kind == 0, 3 * x * x - 2, flow.select(kind == 1, -3 * x * x, 0));
  }
};

/// Far steeper at the bracket's middle than at its root, which is tan(1.57) / 1e9.
struct Cliff {
  bool is_slope;

  KOKKOS_FUNCTION double operator()(decltype(branching) /*flow*/, double x) const {
    return is_slope ? 1e9 / (1 + 1e18 * x * x) : std::atan(1e9 * x) - 1.57;
  }
};

TEST_SUITE("functions") {
  TEST_CASE("a table finds the piece of every x, whatever the number of knots") {
    for (int count = 2; count < 20; ++count) {
      std::vector<double> x;
      std::vector<double> y;
      for (int i = 0; i < count; ++i) {
        x.push_back(std::ldexp(1, i));
        y.push_back(i * i);
      }
      const Table table = Table::through(Host(), x, y);
      for (int i = 0; i < count; ++i) CHECK(table(branching, x[i]) == y[i]);
      for (int i = 1; i < count; ++i) CHECK(table(branching, 0.75 * x[i]) == (y[i - 1] + y[i]) / 2);
    }
  }

  TEST_CASE("pieces may differ in degree, and the ends are held") {
    with_each(in_order, []<class Space>(Space space, auto strategy) {
      const kernels::PiecewisePolynomial<float, Space> table(space, {0, 1, 3}, {{5}, {1, 0, 2}});
      const auto found = transformed<1>(space, strategy, table,
                                        Columns<float, 1>{{{-9, 0.5, 1, 2, INFINITY, NAN}}})[0];
      CHECK(std::vector(found.begin(), found.end() - 1) == std::vector<float>{5, 5, 1, 3, 9});
      CHECK(std::isnan(found.back()));
    });
  }

  TEST_CASE("a wrong table is refused") {
    const auto error = [](const std::vector<double>& x, const std::vector<double>& y) {
      return error_of([&] { Table::through(Host(), x, y); });
    };
    CHECK(error({1}, {1}) == Has{"there are 1 knots"});
    CHECK(error({1, 2, 2}, {1, 2, 3}) == Has{"knot 2 is 2; it must be above the one before"});
    CHECK(error({1, NAN}, {1, 2}) == Has{"knot 1 is nan"});
    CHECK(error({1, 2}, {1}) == Has{"1 values for 2 knots"});
    CHECK(error_of([] { Table(Host(), {1, 2}, {{1}, {2}}); }) == Has{"2 pieces; 2 knots need 1"});
  }

  TEST_CASE(
      "the root finder converges where Newton's method does not, and reports a false bracket") {
    const Columns<float, 3> searches{{{-3, 3, 0, 2, 3}, {3, -3, 1, 9, 9}, {0, 1, 2, 1, 1}}};
    for_each_strategy<2>(kernels::SafeguardedNewton{Awkward{}, AwkwardSlope{}, 0.0}, searches,
                         [](const auto& roots) {
                           CHECK(roots[1] == std::vector<float>{1, 1, 1, 1, 0});
                           CHECK(roots[0][0] == near(-1.7692923542, 1e-6));
                           CHECK(roots[0][1] == near(2, 1e-6));
                           CHECK(roots[0][2] == near(0.25, 1e-6));
                           CHECK(roots[0][3] == 2);
                           CHECK(std::isnan(roots[0][4]));
                         });
    CHECK_FALSE(
        kernels::SafeguardedNewton{Awkward{}, AwkwardSlope{}, 0.0, 5}(branching, 0.0, 1.0, 2.0)
            .converged);
  }

  TEST_CASE("a tiny step on a steep slope is not taken for convergence") {
    const auto root =
        kernels::SafeguardedNewton{Cliff{false}, Cliff{true}, 1e-8}(branching, -1.0, 1.0);
    CHECK(root.converged);
    CHECK(std::abs(root.x - std::tan(1.57) / 1e9) <= 2e-8);
  }

  TEST_CASE("activations at 1 and -1, and far out") {
    using kernels::Activation;
    const Columns<double, 3> known{
        {{1, 1, 1, 0.7310585786300049, 0.7615941559557649, 0.7310585786300049, 1.3132616875182228,
          0.8650983882673103, 0.8413447460685429},
         {0, -0.01, -0.6321205588285577, 0.2689414213699951, -0.7615941559557649,
          -0.2689414213699951, 0.3132616875182228, -0.3034014613741089, -0.15865525393145707},
         {0, -10, -1, 0, -1, 0, 0, 0, 0}}};
    for (int kind = 0; kind < 9; ++kind) {
      const Activation activation{static_cast<Activation::Kind>(kind)};
      for_each_strategy<1>(
          activation, Columns<double, 1>{{{1, -1, -1000, 1000}}}, [&](const auto& y) {
            for (int i = 0; i < 3; ++i) CHECK(std::abs(y[0][i] - known[i][kind]) < 1e-15);
            CHECK(y[0][3] == (kind == Activation::sigmoid || kind == Activation::tanh ? 1 : 1000));
          });
    }
    CHECK(std::isnan(Activation{}(branching, 9, 1.0)));
  }

  TEST_CASE("the tails of activations keep their digits") {
    using enum kernels::Activation::Kind;
    const Columns<float, 2> in{{{softplus, softplus, gelu, elu}, {-15, -17, -6, -1e-8F}}};
    const std::array right{3.0590227e-7, 4.1399376e-8, -5.9195259e-9, -1e-8};
    for_each_strategy<1>(WithIntegerFirst<kernels::Activation>{}, in, [&](const auto& y) {
      for (std::size_t i = 0; i < right.size(); ++i) CHECK(y[0][i] == near(right[i], 4e-7));
    });
  }

  TEST_CASE("activations take their limits at infinity, and keep a NaN") {
    const float inf = INFINITY;
    const std::array<float, 9> at_top{inf, inf, inf, 1, 1, inf, inf, inf, inf};
    const std::array<float, 9> at_bottom{0, -inf, -1, 0, -1, 0, 0, 0, 0};
    for (int kind = 0; kind < 9; ++kind) {
      CAPTURE(kind);
      const auto check = [&](const auto& y) {
        CHECK(y[0][0] == at_top[kind]);
        CHECK(y[0][1] == at_bottom[kind]);
        CHECK(std::isnan(y[0][2]));
      };
      const auto column = [&]<class Real>(Real) {
        return Columns<Real, 2>{std::vector<Real>(3, kind), {inf, -inf, NAN}};
      };
      for_each_strategy<1>(WithIntegerFirst<kernels::Activation>{}, column(0.0F), check);
      for_each_strategy<1>(kernels::Activation{static_cast<kernels::Activation::Kind>(kind)},
                           Columns<double, 1>{column(0.0)[1]}, check);
    }
  }

  TEST_CASE("activations in float") {
    on_test_space([](auto space) {
      check_in_float<2, 1>(space, "activation", WithIntegerFirst<kernels::Activation>{});
    });
  }
}

}  // namespace
}  // namespace lockstep::test
