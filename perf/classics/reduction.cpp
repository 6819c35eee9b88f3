// The sum of an array of doubles.

#include <cmath>

#include <lockstep/core/reproducible_sum.hpp>

#include "classics/benchmark.hpp"

namespace lockstep::perf {
namespace reduction {

struct Plain {
  const double* x;

  KOKKOS_FUNCTION void operator()(Index i, double& sum) const { sum += x[i]; }
};

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const auto values = tabulated<double>(setup.size, [](Index i) { return random_signed(1, i); });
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
      Kokkos::parallel_reduce("reduction", range(space, setup.size), Plain{x.data()}, sum);
    } else {
      sum = reproducible_sum(space, x);
    }
  };
  const auto check = [&] {
    const double error = static_cast<double>(std::abs(sum - expected)) / magnitude;
    return Verdict{error, error <= 8 * double_roundoff};
  };
  const auto size = static_cast<double>(setup.size);
  return run_benchmark(space, setup, {8 * size, "B", {size, 8 * size, 8}, {}, {}, run, check});
}

}  // namespace reduction

Classic reduction_classic() {
  return {
      .name = "reduction",
      .variants = {"plain", "reproducible", "copy"},
      .cpu_size = 20'000'000,
      .gpu_size = 200'000'000,
      .bytes_each = 29,
      .run = on_device_space([](const auto&... both) { return reduction::comparison(both...); })};
}

}  // namespace lockstep::perf
