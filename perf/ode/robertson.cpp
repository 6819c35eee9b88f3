// Robertson's three reactions, which run faster where the gas is hotter.

#include <cmath>

#include "ode/benchmark.hpp"

namespace lockstep::perf {
namespace ode {

struct Robertson {
  static constexpr int unknowns = 3;
  static constexpr bool is_autonomous = true;

  const double* speeds;

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int cell, Real /*t*/, const Real* y, Real* dydt) const {
    const auto speed = const_lanes(speeds)(cell);
    dydt[0] = speed * (1e4 * y[1] * y[2] - 0.04 * y[0]);
    dydt[2] = speed * 3e7 * y[1] * y[1];
    dydt[1] = -dydt[0] - dydt[2];
  }
};

template <class Space>
Comparison compare_robertson(const Space& space, const Setup& setup) {
  const auto speeds = tabulated<double>(setup.size, [](Index cell) {
    const double temperature = 1 + 5 * burnt_share(cell, 1);
    return std::exp(5 - 30 / temperature);
  });
  const auto on_space = to_view(space, speeds);
  return compare(space, setup, Robertson{on_space.data()}, Robertson{speeds.data()},
                 {{1, 0, 0}, {0, 0, 1}, 40});
}

}  // namespace ode

Classic robertson_classic() {
  return ode::with_ode_variants({.name = "ode-robertson",
                                 .variants = {},
                                 .cpu_size = 50'000,
                                 .gpu_size = 4'000'000,
                                 .bytes_each = 400,
                                 .run = on_device_space([](const auto&... both) {
                                   return ode::compare_robertson(both...);
                                 })});
}

}  // namespace lockstep::perf
