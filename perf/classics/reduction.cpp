// The sum of an array of doubles.

#include <cmath>

#include <lockstep/core/reproducible_sum.hpp>

#include "classics/heat.hpp"

namespace lockstep::perf {
namespace reduction {

struct Plain {
  const double* x;

  KOKKOS_FUNCTION void operator()(Index i, double& sum) const { sum += x[i]; }
};

template <class Space>
Contest contest(const Space& space, const Trial& trial) {
  const auto values = tabulated<double>(trial.size, [](Index i) { return random_signed(1, i); });
  long double expected = 0;
  double magnitude = 0;
  for (const double value : values) {
    expected += value;
    magnitude += std::abs(value);
  }
  const auto x = to_view(space, values);
  double sum = 0;
  const auto run = [&](const std::string& variant) {
    if (variant == "plain") {
      Kokkos::parallel_reduce("reduction", range(space, trial.size), Plain{x.data()}, sum);
    } else {
      sum = reproducible_sum(space, x);
    }
  };
  const auto check = [&] {
    const double error = static_cast<double>(std::abs(sum - expected)) / magnitude;
    return Verdict{error, error <= 8 * double_roundoff};
  };
  const auto size = static_cast<double>(trial.size);
  return run_heat(space, trial, {8 * size, "B", {size, 8 * size, 8}, {}, {}, run, check});
}

}  // namespace reduction

Classic reduction_classic() {
  return {.name = "reduction",
          .variants = {"plain", "reproducible", "copy"},
          .cpu_size = 20'000'000,
          .gpu_size = 200'000'000,
          .bytes_each = 29,
          .run = on_trial_space([](const auto&... both) { return reduction::contest(both...); })};
}

}  // namespace lockstep::perf
