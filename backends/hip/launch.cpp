#include "gpu/launch.hpp"

#include <cstdint>
#include <limits>

#include "gpu/check.hpp"

namespace lockstep::detail::gpu {

void launch(const Queue& queue, const void* kernel, const Grid& grid, const void** arguments) {
  if (grid.blocks * grid.threads > std::numeric_limits<std::uint32_t>::max()) {
    throw Error("the matrix needs more than the 2^32 threads that HIP allows in one launch");
  }
  const DeviceScope scope(queue.device);
  check(hipLaunchKernel(kernel, dim3(static_cast<unsigned>(grid.blocks), grid.layers),
                        dim3(grid.threads), const_cast<void**>(arguments), grid.shared_bytes,
                        stream_of(queue)),
        "launch a kernel");
}

}  // namespace lockstep::detail::gpu
