#include <lockstep/kernels/neutron_step.hpp>

#include "flow/neutrons.hpp"
#include "flow/runner.hpp"

namespace lockstep::perf {

FlowRun prepare_neutron(const FlowMemory& memory) {
  const PlainNeutron slab;
  const kernels::NeutronStep kernel{slab.seed,    slab.thickness, slab.mass,      slab.elastic,
                                    slab.capture, slab.inelastic, slab.threshold, slab.temperature,
                                    slab.fission, slab.watt_a,    slab.watt_b};
  return usual_variants(memory, kernel, slab);
}

}  // namespace lockstep::perf
