// HIP's own pools have run out of memory early in ROCm 6 and given wrong results in ROCm 7, so each
// call allocates, and frees after a wait.

#include "gpu/memory_pool.hpp"

#include "gpu/check.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::detail::gpu {

/// A handle may be recycled, but Kokkos waits for a stream before it lets go of it.
std::uint64_t stream_id(const Queue& queue) {
  return reinterpret_cast<std::uintptr_t>(queue.stream);
}

std::shared_ptr<void> borrow_from_pool(const Queue& queue, std::size_t bytes) {
  return allocate(queue.device, bytes);
}

std::shared_ptr<void> borrow_for_graph(const Queue& queue, std::size_t bytes) {
  // Nodes of the graph allocate and free it.
  const DeviceScope scope(queue.device);
  void* memory = nullptr;
  check(hipMallocAsync(&memory, bytes, stream_of(queue)), "allocate a graph's memory");
  return {memory,
          [queue](void* owned) { static_cast<void>(hipFreeAsync(owned, stream_of(queue))); }};
}

void close_pools() {}

std::size_t idle_bytes(int /*device*/) { return 0; }

}  // namespace lockstep::detail::gpu
