#include <lockstep/kernels/equation_of_state.hpp>
#include <lockstep/kernels/j2_plasticity.hpp>

#include "flow/runner.hpp"
#include "flow/solids.hpp"

namespace lockstep::perf {

FlowRun prepare_eos(const FlowMemory& memory) {
  return on_space(memory.on_gpu, [&]<class Space>(Space space) {
    const auto entries = to_view(space, PlainEos::prepared_entries());
    const kernels::EquationOfState<double, Space> kernel(space, materials());
    return keeping(entries, usual_variants(space, memory, kernel, PlainEos{{}, entries.data()}));
  });
}

FlowRun prepare_j2(const FlowMemory& memory) {
  const PlainJ2 steel;
  const kernels::J2Plasticity kernel{steel.shear_modulus, steel.yield_stress,
                                     steel.linear_hardening, steel.saturation,
                                     steel.saturation_rate};
  return usual_variants(memory, kernel, steel);
}

}  // namespace lockstep::perf
