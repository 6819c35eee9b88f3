#include "cuda/device_pool.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <map>
#include <utility>

#include "gpu/check.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::detail::gpu::cuda {
namespace {

struct Pools {
  std::mutex mutex;
  std::map<int, DevicePool*> by_device;
  pid_t process = getpid();
};

Pools& pools() {
  // Never destroyed, as a program may still multiply while it exits.
  static Pools& all = *new Pools;
  return all;
}

}  // namespace

DevicePool* DevicePool::of(int device) {
  const std::scoped_lock lock(pools().mutex);
  auto& by_device = pools().by_device;
  if (by_device.contains(device)) return by_device.at(device);
  const bool has_pools = attribute(cudaDevAttrMemoryPoolsSupported, device) != 0;
  // After the runtime has started, so that this runs before it ends.
  if (by_device.empty()) std::atexit(stop_threads);
  return by_device.emplace(device, has_pools ? new DevicePool(device) : nullptr).first->second;
}

DevicePool* DevicePool::existing(int device) {
  const std::scoped_lock lock(pools().mutex);
  const auto found = pools().by_device.find(device);
  return found == pools().by_device.end() ? nullptr : found->second;
}

DevicePool::DevicePool(int device) : device_(device) {
  const OutsideCapture outside;
  own_ = new_stream(device, Priority::usual);
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  check(cudaMemPoolCreate(&pool_, &properties), "create a memory pool");
  std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &never),
        "create a memory pool");
  thread_ = std::thread(&DevicePool::tend, this);
}

std::shared_ptr<void> DevicePool::borrow(const Queue& queue, std::size_t bytes) {
  const DeviceScope scope(device_);
  const OutsideCapture outside;
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool_, stream_of(queue)), "allocate memory");
  return {memory, [this, queue](void* owned) { give_back(queue, owned); }};
}

std::shared_ptr<void> DevicePool::allocate_for_graph(std::size_t bytes) {
  const DeviceScope scope(device_);
  const OutsideCapture outside;
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool_, stream_of(own_)), "allocate memory");
  const std::shared_ptr<void> owner(memory, [this](void* owned) {
    const std::scoped_lock lock(mutex_);
    orphans_.push_back(owned);
    is_active_ = true;
    changed_.notify_one();
  });
  wait(own_);
  return owner;
}

std::size_t DevicePool::statistic(cudaMemPoolAttr which) const {
  std::uint64_t bytes = 0;
  cudaMemPoolGetAttribute(pool_, which, &bytes);
  return bytes;
}

std::size_t DevicePool::idle_bytes() const {
  const std::size_t held = statistic(cudaMemPoolAttrReservedMemCurrent);
  return held - std::min(held, statistic(cudaMemPoolAttrUsedMemCurrent));
}

void DevicePool::give_back(const Queue& queue, void* memory) {
  try {
    const DeviceScope scope(device_);
    const OutsideCapture outside;
    check(cudaFreeAsync(memory, stream_of(queue)), "free memory");
    cudaEvent_t freed = nullptr;
    check(cudaEventCreateWithFlags(&freed, cudaEventDisableTiming), "create an event");
    check(cudaEventRecord(freed, stream_of(queue)), "record an event");
    const std::scoped_lock lock(mutex_);
    frees_.push_back(freed);
    if (!std::exchange(is_active_, true)) changed_.notify_one();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a lost device shows elsewhere
  }
}

void DevicePool::tend() {
  const OutsideCapture outside;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return is_active_ || is_stopping_; });
    if (is_stopping_) return;
    cudaSetDevice(device_);
    while (watch_for_a_second(lock)) {
    }
  }
}

/// Returns whether the pool was in use.
bool DevicePool::watch_for_a_second(std::unique_lock<std::mutex>& lock) {
  constexpr int looks = 200;
  constexpr std::chrono::milliseconds pause(5);
  std::uint64_t zero = 0;
  cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrUsedMemHigh, &zero);
  is_active_ = false;
  for (int look = 0; look < looks; ++look) {
    collect(lock);
    if (changed_.wait_for(lock, pause, [&] { return is_stopping_; })) return false;
  }
  const bool was_used = is_active_ || !frees_.empty();
  lock.unlock();
  // Twice the need, as blocks of changing sizes leave gaps.
  cudaMemPoolTrimTo(pool_, was_used ? 2 * statistic(cudaMemPoolAttrUsedMemHigh) : 0);
  lock.lock();
  return was_used;
}

/// The driver releases memory only when the host has waited for its free; a query does not count.
/// The program might never wait, or only through a copy.
void DevicePool::collect(std::unique_lock<std::mutex>& lock) {
  std::vector<cudaEvent_t> pending = std::exchange(frees_, {});
  const std::vector<void*> unowned = std::exchange(orphans_, {});
  lock.unlock();
  std::erase_if(pending, [](cudaEvent_t freed) {
    if (cudaEventQuery(freed) == cudaErrorNotReady) return false;
    cudaEventSynchronize(freed);
    cudaEventDestroy(freed);
    return true;
  });
  for (void* const memory : unowned) cudaFreeAsync(memory, stream_of(own_));
  if (!unowned.empty()) cudaStreamSynchronize(stream_of(own_));
  lock.lock();
  frees_.insert(frees_.end(), pending.begin(), pending.end());
}

void DevicePool::close_all() {
  if (pools().process != getpid()) return;
  stop_threads();
  const std::scoped_lock all(pools().mutex);
  for (const auto& [device, pool] : pools().by_device) {
    if (pool == nullptr) continue;
    const DeviceScope scope(device);
    std::unique_lock lock(pool->mutex_);
    for (cudaEvent_t freed : pool->frees_) cudaEventSynchronize(freed);
    pool->collect(lock);
    cudaMemPoolTrimTo(pool->pool_, 0);
  }
}

void DevicePool::stop_threads() {
  if (pools().process != getpid()) return;  // the child of a fork has none
  const std::scoped_lock all(pools().mutex);
  for (const auto& [device, pool] : pools().by_device) {
    if (pool == nullptr || !pool->thread_.joinable()) continue;
    std::unique_lock lock(pool->mutex_);
    pool->is_stopping_ = true;
    lock.unlock();
    pool->changed_.notify_one();
    pool->thread_.join();
  }
}

}  // namespace lockstep::detail::gpu::cuda
