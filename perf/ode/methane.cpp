#include "ode/flames.hpp"

namespace lockstep::perf {

Classic methane_classic() {
  const auto run = [](const auto& space, const Setup& setup) {
    return ode::compare_flame<53>(space, setup, "gri30.yaml", "CH4:1,O2:2,N2:7.52");
  };
  return ode::with_ode_variants({.name = "ode-methane",
                                 .variants = {},
                                 .cpu_size = 2'000,
                                 .gpu_size = 100'000,
                                 .bytes_each = 4000,
                                 .run = on_device_space(run)});
}

}  // namespace lockstep::perf
