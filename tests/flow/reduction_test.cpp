// The reduced equation: what it saves, and that it changes no result.

#include <sstream>

#include <lockstep/flow/math.hpp>
#include <lockstep/flow/reduced_equation.hpp>
#include <lockstep/kernels/activation.hpp>
#include <lockstep/kernels/hllc.hpp>

#include "flow/synthetic_kernels.hpp"
#include "support/errors.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

const Kokkos::View<double*> real;
const Kokkos::View<int*> integer;

struct OneShape {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real a, Real b) const {
    const auto x = flow.symbol(a);
    return flow.branch(
        a < b, [&](auto) { return 2 * lockstep::exp(x - b) + 1; },
        [&](auto) { return b * lockstep::exp(x - 3) + 1; });
  }
};

/// A symbol changes its type in every round, so the rounds are a recursion.
template <int Rounds, class X>
KOKKOS_FUNCTION auto relax(const X& x, double a) {
  if constexpr (Rounds == 0) {
    return x;
  } else {
    return relax<Rounds - 1>(lockstep::sqrt(a + lockstep::exp(-x)), a);
  }
}

struct DeepArms {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real start) const {
    const auto x = flow.symbol(start);
    return flow.match(when(start < 1, [&](auto) { return relax<8>(x, 0.1); }),
                      when(start < 2, [&](auto) { return relax<5>(x, 0.2); }),
                      otherwise([&](auto) { return relax<8>(x, 0.3); }));
  }
};

/// The first arm divides last and the second first, so only one of the two calls can be shared.
/// The others bring an arm that is already a value, a shape that recurs, and an integer division.
struct ManyShapes {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real path, Real start) const {
    const auto x = flow.symbol(start);
    const auto n = flow.symbol(Like<Real, int>(10 * start));
    return flow.match(
        when(path == 0, [&](auto) { return lockstep::exp(x) / 3; }),
        when(path == 1, [&](auto) { return -lockstep::exp(x / 5); }),
        when(path == 2, [&](auto) { return start; }),
        when(path == 3, [&](auto) { return lockstep::sqrt(x) + lockstep::sqrt(x + 1); }),
        when(path == 4, [&](auto) { return lockstep::exp(x) / 7; }),
        when(path == 5, [&](auto) { return n / 4; }),
        when(path == 6, [&](auto) { return lockstep::max(lockstep::sqrt(2 * x), 2); }),
        otherwise([](auto) { return 0.5; }));
  }
};

double plain_many_shapes(double path, double x) {
  const int quarter = static_cast<int>(10 * x) / 4;
  const std::array<double, 8> arms{std::exp(x) / 3,
                                   -std::exp(x / 5),
                                   x,
                                   std::sqrt(x) + std::sqrt(x + 1),
                                   std::exp(x) / 7,
                                   1.0 * quarter,
                                   std::max(std::sqrt(2 * x), 2.0),
                                   0.5};
  return arms.at(static_cast<std::size_t>(path));
}

template <class View>
struct WithMemory {
  View table;

  template <class Flow, class Stencil>
  KOKKOS_FUNCTION void operator()(Flow flow, Stencil u) const {
    using Real = decltype(u(0));
    const auto halved = flow.loop(9, u(-1), [&](auto f, Real& x) {
      x = x / f.load(table, 2);
      return x < u(1);
    });
    flow.branch(halved.converged, [&](auto f) { f.store(table, halved.state, 0); });
  }
};

TEST_SUITE("reduction") {
  TEST_CASE("arms of one shape become one evaluation on selected operands") {
    std::ostringstream text;
    text << reduced_equation(OneShape{}, inputs(real, real));
    CHECK(text.str() ==
          "t1 = x1 < x2\n"
          "y1 = select(t1, 2, x2) * exp(x1 - select(t1, x2, 3)) + 1\n"
          "operations: 1 *, 1 +, 1 -, 1 <, 1 exp, 2 select\n");

    const Equation eight = reduced_equation(perf::LikeArms{}, inputs(integer, real));
    CHECK(eight.counts.at("exp") == 8);
    CHECK(eight.counts.at("sqrt") == 8);
    CHECK(eight.counts.at("select") == 14);
  }

  TEST_CASE("arms of different shapes share their costly calls") {
    CHECK(reduced_equation(DeepArms{}, inputs(real)).counts.at("exp") == 8);

    const Equation mixed = reduced_equation(ManyShapes{}, inputs(real, real));
    CHECK(mixed.counts.at("exp") == 1);
    CHECK(mixed.counts.at("sqrt") == 2);
    CHECK(mixed.counts.at("/") == 3);

    const Equation layer = reduced_equation(kernels::Activation{}, inputs(integer, real));
    for (const char* call : {"exp", "log", "tanh", "normal_tail"})
      CHECK(layer.counts.at(call) == 1);
    CHECK(layer.counts.at("/") == 3);

    // Two for the sound speeds, one for the contact, and one for both star fluxes.
    const auto face = inputs(real, real, real, real, real, real, real, real, real, real);
    CHECK(reduced_equation(kernels::Hllc{}, face).counts.at("/") == 4);
  }

  TEST_CASE("each element still gets its own arm") {
    Columns<double, 2> in{whole_numbers<double>(2000, 0, 7, 1),
                          whole_numbers<double>(2000, 0, 64, 2)};
    for (double& x : in[1]) x /= 16;
    for_each_strategy<1>(ManyShapes{}, in, [&](const Columns<double, 1>& found) {
      int wrong = 0;
      for (std::size_t i = 0; i < in[0].size(); ++i) {
        const double expected = plain_many_shapes(in[0][i], in[1][i]);
        wrong += found[0][i] == doctest::Approx(expected).epsilon(5e-16).scale(1e-300) ? 0 : 1;
      }
      CHECK(wrong == 0);
    });
  }

  TEST_CASE("loops, stencils and memory appear in the text") {
    const Kokkos::View<double*, Kokkos::HostSpace> table("a {} b", 3);
    const std::string text =
        reduced_equation(WithMemory<decltype(table)>{table}, inputs(stencil(real))).text;
    CHECK(text == Has{"s1, s2, s3 = x1(-1), false, 0\nrepeat at most 9 times:\n"});
    CHECK(text == Has{"  t1 = s1 / view[a {} b](2)\n"});
    CHECK(text == Has{"\nstore(view[a {} b], s1, 0) if s2\n"});
  }
}

}  // namespace
}  // namespace lockstep::test
