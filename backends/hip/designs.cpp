#include <string_view>

#include "gpu/check.hpp"
#include "gpu/design.hpp"
#include "gpu/engines.hpp"
#include "gpu/lu_engine.hpp"
#include "kernels.hpp"

namespace lockstep::detail::gpu {
namespace {

/// `name` is such as "gfx90a:sramecc+:xnack-".
bool has_kernels_for(std::string_view name) {
  // Some runtimes abort when asked for a kernel that the build lacks, so they are not asked.
  const std::string_view compiled = LOCKSTEP_HIP_ARCHITECTURES;
  name = name.substr(0, name.find(':'));
  return (name == "gfx90a" || name == "gfx942") && compiled.find(name) != std::string_view::npos;
}

}  // namespace

template <class T>
std::vector<Design> designs_for(int device) {
  const hipDeviceProp_t properties = properties_of(device);
  if (!has_kernels_for(properties.gcnArchName)) return {};
  return {{.name = "hip-mfma",
           .card = {properties.multiProcessorCount, properties.sharedMemPerBlock},
           .kernels = hip::mfma_kernels<T>(),
           .costs = {"cuda-tensor", 'd'},  // of the same tiles, until `lockstep tune` has run
           .needs_trial = true}};
}

template <class T>
std::unique_ptr<residues::Engine<T>> make_residue_engine(int /*device*/) {
  return nullptr;
}

template <class T>
std::unique_ptr<lu::Engine<T>> make_lu_engine(int device) {
  return std::make_unique<LuEngine<T>>(device);
}

#define LOCKSTEP_INSTANTIATE(T)                                              \
  template std::unique_ptr<lu::Engine<T>> make_lu_engine<T>(int);            \
  template std::unique_ptr<residues::Engine<T>> make_residue_engine<T>(int); \
  template std::vector<Design> designs_for<T>(int);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::gpu
