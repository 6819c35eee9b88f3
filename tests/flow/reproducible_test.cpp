#include <lockstep/flow/math.hpp>

#include "support/floats.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

constexpr std::tuple strategies{reproducible(branching), reproducible(flattened),
                                reproducible(regrouped)};

struct Fusable {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 2> operator()(Flow /*flow*/, Real a, Real b, Real c) const {
    return {{a - b * c, a + b / 2}};
  }
};

struct EveryFunction {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real start) const {
    const auto x = flow.symbol(start);
    return flow.match(
        when(start < 1, [&](auto) { return 0.1 * lockstep::exp(x) + lockstep::sin(x) / x; }),
        when(start < 2, [&](auto) { return lockstep::pow(x, 0.7) * x - lockstep::erf(x); }),
        when(start < 3, [&](auto) { return lockstep::log(x) / lockstep::cos(x) + 0.3; }),
        otherwise([&](auto) { return lockstep::tanh(lockstep::exp(-x)) * lockstep::sqrt(x) + x; }));
  }
};

/// The sum of a kernel's values on a grid, which the View's layout must not change.
template <class Layout, class Space, class Strategy>
double sum_on_grid(const Space& space, Strategy strategy) {
  const Kokkos::View<double**, Layout, typename Space::memory_space> x("x", 53, 71);
  const auto host = Kokkos::create_mirror_view(x);
  for (int e = 0; e < 53 * 71; ++e) host(e / 71, e % 71) = 1.0 / (1 + e % 97) + e / 1000.0;
  Kokkos::deep_copy(x, host);
  const auto sum = to_view(space, std::vector<double>(1));
  transform("sum", space, strategy, EveryFunction{}, inputs(x),
            outputs(sum_into(Kokkos::subview(sum, 0))));
  return to_vector(space, sum)[0];
}

TEST_SUITE("reproducible") {
  TEST_CASE_TEMPLATE("1 - 10 * 0.1 is 0, as no operations are fused", Real, float, double) {
    constexpr Real tiny = std::numeric_limits<Real>::denorm_min();
    const Columns<Real, 3> operands{{{1, tiny}, {10, tiny}, {Real(0.1), 0}}};
    const auto check = [&](const Columns<Real, 2>& results) {
      CHECK(results[0][0] == 0);
      CHECK(results[1][1] == tiny);
    };
    for_each_strategy<2>(Fusable{}, operands, check, strategies);
  }

  TEST_CASE("every strategy and device gives the bits of scalar code on the CPU") {
    const Kokkos::DefaultHostExecutionSpace host;
    Columns<float, 1> x{special_values<float>()};
    for (const float n : whole_numbers<float>(3000, -1000, 5000)) x[0].push_back(n / 997);
    const auto expected = transformed<1>(host, reproducible(branching), EveryFunction{}, x);
    const auto check = [&](const Columns<float, 1>& found) {
      CHECK(std::ranges::equal(found[0], expected[0], identical<float>));
    };
    for_each_strategy<1>(EveryFunction{}, x, check, strategies);
  }

  TEST_CASE("so does a sum, in either layout") {
    const double expected = sum_on_grid<Kokkos::LayoutRight>(Kokkos::DefaultHostExecutionSpace(),
                                                             reproducible(branching));
    with_each(std::tuple{reproducible(flattened)}, [&](auto space, auto strategy) {
      CHECK(sum_on_grid<Kokkos::LayoutLeft>(space, strategy) == expected);
      CHECK(sum_on_grid<Kokkos::LayoutRight>(space, strategy) == expected);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
