#include "gpu/memory_pool.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "cuda/device_pool.hpp"
#include "gpu/check.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::detail::gpu {
namespace {

/// Keeps `memory` until the graph, its copies and their executables are all gone. Allocation nodes
/// would do that too, but forbid copies, child graphs and a second executable.
void attach(cudaGraph_t graph, const std::shared_ptr<void>& memory) {
  auto owner = std::make_unique<std::shared_ptr<void>>(memory);
  const auto destroy = [](void* owned) { delete static_cast<std::shared_ptr<void>*>(owned); };
  cudaUserObject_t object = nullptr;
  check(cudaUserObjectCreate(&object, owner.get(), destroy, 1, cudaUserObjectNoDestructorSync),
        "give memory to a graph");
  owner.release();  // NOLINT(bugprone-unused-return-value): the object owns it now
  check(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove),
        "give memory to a graph");
}

/// Calls that follow each other on one stream of one capture share their memory.
class GraphBlocks {
 public:
  std::shared_ptr<void> borrow(cuda::DevicePool& pool, const Queue& queue, std::size_t bytes) {
    cudaStreamCaptureStatus status{};
    unsigned long long capture = 0;
    cudaGraph_t graph = nullptr;
    check(cudaStreamGetCaptureInfo(stream_of(queue), &status, &capture, &graph),
          "describe the capture");
    if (status != cudaStreamCaptureStatusActive) throw Error("the stream's capture has failed");

    const std::scoped_lock lock(mutex_);
    std::erase_if(blocks_, [](const Block& block) { return block.memory.expired(); });
    const auto found = std::ranges::find_if(blocks_, [&](const Block& block) {
      return block.capture == capture && block.stream == queue.stream && block.bytes >= bytes &&
             block.memory.use_count() == 1;
    });
    if (found != blocks_.end()) return found->memory.lock();
    std::shared_ptr<void> memory = pool.allocate_for_graph(bytes);
    attach(graph, memory);
    blocks_.push_back({capture, queue.stream, bytes, memory});
    return memory;
  }

 private:
  struct Block {
    unsigned long long capture;
    void* stream;
    std::size_t bytes;
    std::weak_ptr<void> memory;
  };

  std::mutex mutex_;
  std::vector<Block> blocks_;
};

}  // namespace

/// Handles are recycled, and ids are not.
std::uint64_t stream_id(const Queue& queue) {
  const DeviceScope scope(queue.device);
  const OutsideCapture outside;
  unsigned long long id = 0;
  check(cudaStreamGetId(stream_of(queue), &id), "describe the stream");
  return id;
}

std::shared_ptr<void> borrow_from_pool(const Queue& queue, std::size_t bytes) {
  cuda::DevicePool* const pool = cuda::DevicePool::of(queue.device);
  return pool != nullptr ? pool->borrow(queue, bytes) : allocate(queue.device, bytes);
}

std::shared_ptr<void> borrow_for_graph(const Queue& queue, std::size_t bytes) {
  static auto& blocks = *new GraphBlocks;
  cuda::DevicePool* const pool = cuda::DevicePool::of(queue.device);
  if (pool == nullptr) throw Error("a graph's workspace needs a device with memory pools");
  return blocks.borrow(*pool, queue, bytes);
}

void close_pools() { cuda::DevicePool::close_all(); }

std::size_t idle_bytes(int device) {
  const cuda::DevicePool* const pool = cuda::DevicePool::existing(device);
  return pool != nullptr ? pool->idle_bytes() : 0;
}

}  // namespace lockstep::detail::gpu
