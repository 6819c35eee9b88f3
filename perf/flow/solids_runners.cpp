#include <lockstep/kernels/equation_of_state.hpp>
#include <lockstep/kernels/j2_plasticity.hpp>

#include "flow/runner.hpp"
#include "flow/solids.hpp"

namespace lockstep::perf {
namespace {

kernels::Material material_of(const Substance& substance) {
  using kernels::Material;
  const auto& [model, rho0, k] = substance;
  if (model == Model::gas) return Material::stiffened_gas(k[0], k[1]);
  if (model == Model::mie_gruneisen) return Material::mie_gruneisen(rho0, k[0], k[1], k[2]);
  if (model == Model::jwl) return Material::jwl(rho0, k[0], k[1], k[2], k[3], k[4]);
  if (model == Model::cochran_chan) return Material::cochran_chan(rho0, k[0], k[1], k[2], k[3], k[4]);
  if (model == Model::murnaghan) return Material::murnaghan(rho0, k[0], k[1]);
  if (model == Model::birch_murnaghan) return Material::birch_murnaghan(rho0, k[0], k[1]);
  return Material::vinet(rho0, k[0], k[1]);
}

}  // namespace

FlowRun prepare_eos(const FlowMemory& memory) {
  std::vector<kernels::Material> materials;
  std::ranges::transform(substances, std::back_inserter(materials), material_of);
  return on_space_of(memory, [&]<class Space>(Space space) {
    const auto entries = copy_to(space, PlainEos::prepared_entries());
    const kernels::EquationOfState<double, Space> kernel(space, materials);
    return keeping(entries, usual_variants(space, memory, kernel, PlainEos{{}, entries.data()}));
  });
}

FlowRun prepare_j2(const FlowMemory& memory) {
  const PlainJ2 steel;
  const kernels::J2Plasticity kernel{steel.shear_modulus, steel.yield_stress, steel.linear_hardening,
                                     steel.saturation, steel.saturation_rate};
  return usual_variants(memory, kernel, steel);
}

}  // namespace lockstep::perf
