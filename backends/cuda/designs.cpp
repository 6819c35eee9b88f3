#include <string_view>
#include <type_traits>

#include "gpu/check.hpp"
#include "gpu/design.hpp"
#include "gpu/engines.hpp"
#include "gpu/kernels.hpp"
#include "kernels.hpp"

namespace lockstep::detail::gpu {
namespace {

constexpr const char* tensor_engine = "cuda-tensor";
constexpr const char* fma_engine = "cuda-fma";

/// The architecture, such as 90, that the code which `device` would load was compiled for.
/// It is 0 if the build holds no code that the device can run.
int compiled_architecture(int device) {
  const DeviceScope scope(device);
  cudaFuncAttributes attributes{};
  const cudaError_t status =
      cudaFuncGetAttributes(&attributes, vector_kernels<float>().by_orders[0].function);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorUnsupportedPtxVersion) {
    forget_error();
    return 0;
  }
  check(status, "load the kernels");
  return attributes.ptxVersion;
}

}  // namespace

template <class T>
std::vector<Design> designs_for(int device) {
  const int architecture = compiled_architecture(device);
  if (architecture == 0) return {};
  const Card card{
      attribute(cudaDevAttrMultiProcessorCount, device),
      static_cast<std::size_t>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device)),
      architecture >= 90};
  std::vector<Design> designs;
  if constexpr (std::is_same_v<RealOf<T>, double>) {
    if (architecture >= 80) {
      designs.push_back(
          {tensor_engine, card, cuda::tensor_kernels<T>(), {tensor_engine, type_letter<T>}});
    }
  }
  designs.push_back({fma_engine, card, cuda::fma_kernels<T>(), {fma_engine, type_letter<T>}});
  return designs;
}

#define LOCKSTEP_INSTANTIATE(T) template std::vector<Design> designs_for<T>(int);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

bool cuda::has_tensor_cores(int device) {
  const auto found = engines<double>(device);
  return !found.empty() && found.front()->traits().name == std::string_view(tensor_engine);
}

}  // namespace lockstep::detail::gpu
