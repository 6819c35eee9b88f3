#include <string>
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

/// The code that a device would load.
struct Code {
  cudaError_t status;
  int architecture;  ///< that it was written for, such as 90
};

Code code_for(int device) {
  const DeviceScope scope(device);
  cudaFuncAttributes attributes{};
  const cudaError_t status =
      cudaFuncGetAttributes(&attributes, vector_kernels<float>().by_orders[0].function);
  for (const cudaError_t of_the_build :
       {cudaErrorNoKernelImageForDevice, cudaErrorInvalidDeviceFunction,
        cudaErrorUnsupportedPtxVersion, cudaErrorInvalidPtx, cudaErrorJitCompilerNotFound,
        cudaErrorJitCompilationDisabled}) {
    if (status != of_the_build) continue;
    forget_error();
    return {status, 0};
  }
  check(status, "load the kernels");
  return {status, attributes.ptxVersion};
}

}  // namespace

Support support_for(int device) {
  const Code code = code_for(device);
  const int major = attribute(cudaDevAttrComputeCapabilityMajor, device);
  const std::string card =
      std::to_string(10 * major + attribute(cudaDevAttrComputeCapabilityMinor, device));
  const std::string remedy = "this build is for " LOCKSTEP_CUDA_ARCHITECTURES "; add " + card +
                             " to CMAKE_CUDA_ARCHITECTURES";
  if (major < 7) {
    return {.obstacle = "the engines need sm_70 or later, and this card is sm_" + card};
  }
  if (code.status != cudaSuccess) {
    return {.obstacle = remedy + " (CUDA says: " + cudaGetErrorString(code.status) + ")"};
  }
  if (code.architecture / 10 == major) return {};
  return {.drawback = "the driver compiles the kernels from PTX for sm_" +
                      std::to_string(code.architecture) + ", as " + remedy};
}

template <class T>
std::vector<Design> designs_for(int device) {
  const int architecture = code_for(device).architecture;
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
