#include "paths.hpp"

namespace lockstep::cpu {

Paths default_paths(Isa /*isa*/, const Geometry& geometry) {
  const double products = 0.15e-9 * static_cast<double>(geometry.parts) / static_cast<double>(geometry.width);
  const auto costs = [&](double slowdown) {
    return detail::Costs{.calls = 1e-7, .meetings = 1e-6, .products = slowdown * products, .reads = 2e-10, .writes = 2e-10, .far_bytes = 2e-11};
  };
  return {{{"direct", costs(1.1)}, {"pack-a", costs(1.05)}, {"pack-both", costs(1.02)}, {"shared", costs(1)}, {"stream", costs(1.5)}, {"dot", costs(1.5)}, {"update", costs(0)}}};
}

}  // namespace lockstep::cpu
