#include "ode/flames.hpp"

namespace lockstep::perf {

Classic hydrogen_classic() {
  const auto run = [](const auto& space, const Setup& setup) {
    return ode::compare_flame<10>(space, setup, "h2o2.yaml", "H2:2,O2:1,N2:3.76");
  };
  return ode::with_ode_variants({.name = "ode-hydrogen",
                                 .variants = {},
                                 .cpu_size = 10'000,
                                 .gpu_size = 1'000'000,
                                 .bytes_each = 900,
                                 .run = on_device_space(run)});
}

}  // namespace lockstep::perf
