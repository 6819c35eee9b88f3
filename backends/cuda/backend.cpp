#include <map>
#include <mutex>
#include <string>
#include <type_traits>

#include "cuda/batched/multiply.hpp"
#include "cuda/batched/solvers.hpp"
#include "cuda/engines.hpp"
#include "gpu/backend.hpp"
#include "gpu/check.hpp"
#include "gpu/kernels.hpp"
#include "gpu/tiled_engine.hpp"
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

int capability_of(int device) {
  return 10 * attribute(cudaDevAttrComputeCapabilityMajor, device) +
         attribute(cudaDevAttrComputeCapabilityMinor, device);
}

}  // namespace

Support support_for(int device) {
  const Code code = code_for(device);
  const int major = capability_of(device) / 10;
  const std::string card = std::to_string(capability_of(device));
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
std::vector<Backend<T>> make_backends(int device) {
  const int architecture = code_for(device).architecture;
  if (architecture == 0) return {};
  const Card card{
      attribute(cudaDevAttrMultiProcessorCount, device),
      static_cast<std::size_t>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device)),
      architecture >= 90};
  const auto* const leaves = cuda::make_leaf_engine<T>(device).release();
  const auto integer_product = capability_of(device) == 90 ? cuda::IntegerProduct::by_warp_groups
                                                           : cuda::IntegerProduct::by_warps;
  const auto* const residue_engine =
      architecture >= 80 ? cuda::make_residue_engine<T>(device, integer_product).release()
                         : nullptr;
  const auto make_backend = [&](const char* name, const std::vector<TileKernels>& kernels) {
    return Backend<T>{.engine = new TiledEngine<T>({name, card, kernels, {name, type_letter<T>}}),
                      .leaves = leaves,
                      .residue_engine = residue_engine,
                      .batch = {.name = fma_engine,
                                .multiply = cuda::batched::multiply<T>,
                                .solvers = cuda::batched::solver_kernels<T>(card.shared_bytes)}};
  };

  std::vector<Backend<T>> found;
  if constexpr (std::is_same_v<RealOf<T>, double>) {
    if (architecture >= 80) found.push_back(make_backend(tensor_engine, cuda::tensor_kernels<T>()));
  }
  found.push_back(make_backend(fma_engine, cuda::fma_kernels<T>()));
  return found;
}

#define LOCKSTEP_INSTANTIATE(T) template std::vector<Backend<T>> make_backends<T>(int);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

bool cuda::has_tensor_cores(int device) {
  // Every batch asks. Never destroyed, as a program may still multiply while it exits.
  static auto& answers = *new std::map<int, bool>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (!answers.contains(device)) answers.emplace(device, code_for(device).architecture >= 80);
  return answers.at(device);
}

}  // namespace lockstep::detail::gpu
