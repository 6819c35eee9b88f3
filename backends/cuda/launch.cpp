#include "gpu/launch.hpp"

#include <limits>

#include <lockstep/core/error.hpp>

#include "gpu/check.hpp"

namespace lockstep::detail::gpu {

void launch(const Queue& queue, const void* kernel, const Grid& grid, const void** arguments) {
  if (grid.blocks > std::numeric_limits<int>::max()) {
    throw Error("the matrix needs more thread blocks than CUDA allows");
  }
  const DeviceScope scope(queue.device);
  constexpr std::size_t shared_without_opt_in = std::size_t{48} * 1024;
  if (grid.shared_bytes > shared_without_opt_in) {
    // Always the device's limit: a smaller value could undercut another thread's launch.
    const int limit = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, queue.device);
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limit),
          "reserve shared memory");
  }
  cudaLaunchAttribute manner{};
  if (grid.runs_all_at_once) {
    manner.id = cudaLaunchAttributeCooperative;
    manner.val.cooperative = 1;
  } else {
    manner.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    manner.val.programmaticStreamSerializationAllowed = 1;
  }
  const cudaLaunchConfig_t config{
      .gridDim = dim3(static_cast<unsigned>(grid.blocks), grid.layers),
      .blockDim = dim3(grid.threads),
      .dynamicSmemBytes = grid.shared_bytes,
      .stream = stream_of(queue),
      .attrs = &manner,
      .numAttrs = grid.overlaps_previous || grid.runs_all_at_once ? 1U : 0U};
  check(cudaLaunchKernelExC(&config, kernel, const_cast<void**>(arguments)), "launch a kernel");
}

}  // namespace lockstep::detail::gpu
