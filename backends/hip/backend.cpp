#include <string>
#include <string_view>

#include "gpu/backend.hpp"
#include "gpu/check.hpp"
#include "gpu/leaf_engine.hpp"
#include "gpu/tiled_engine.hpp"
#include "kernels.hpp"

namespace lockstep::detail::gpu {

Support support_for(int device) {
  const std::string features = properties_of(device).gcnArchName;  // as "gfx90a:sramecc+:xnack-"
  const std::string name = features.substr(0, features.find(':'));
  if (name != "gfx90a" && name != "gfx942" && name != "gfx950") {
    return {.obstacle = "the engine is for gfx90a, gfx942 and gfx950, and this card is " + name};
  }
  // Some runtimes abort when asked for a kernel that the build lacks, so they are not asked.
  if (std::string_view(LOCKSTEP_HIP_ARCHITECTURES).find(name) == std::string_view::npos) {
    return {.obstacle = "this build is for " LOCKSTEP_HIP_ARCHITECTURES "; add " + name +
                        " to CMAKE_HIP_ARCHITECTURES"};
  }
  return {};
}

template <class T>
std::vector<Backend<T>> make_backends(int device) {
  if (!support_for(device).obstacle.empty()) return {};
  const hipDeviceProp_t properties = properties_of(device);
  const EngineConfig config{
      .name = "hip-mfma",
      .card = {properties.multiProcessorCount, properties.sharedMemPerBlock},
      .kernels = hip::mfma_kernels<T>(),
      .costs = {"cuda-tensor", 'd'},  // of the same tiles, until `lockstep tune` has run
      .needs_self_test = true};
  return {{.engine = new TiledEngine<T>(config), .leaves = new PlainLeafEngine<T>(device)}};
}

#define LOCKSTEP_INSTANTIATE(T) template std::vector<Backend<T>> make_backends<T>(int);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::gpu
