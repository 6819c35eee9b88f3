#pragma once

#include <cuda_runtime_api.h>

#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <lockstep/core/detail/queue.hpp>

namespace lockstep::detail::gpu::cuda {

/// One device's stream-ordered pool, which all streams share. It keeps its memory from call to
/// call, as mapping 10 GiB takes 19 ms. The driver takes that back when an allocation of the
/// program needs it. Other processes cannot do so, so a thread returns what the last second has not
/// used.
class DevicePool {
 public:
  /// It lives for ever. Null for a device that has no pools, as some virtual ones do not.
  static DevicePool* of(int device);

  /// Null if nothing has asked for it yet.
  static DevicePool* existing(int device);

  /// See close_pools.
  static void close_all();

  /// Is allocated, and freed, in the queue's order.
  std::shared_ptr<void> borrow(const Queue& queue, std::size_t bytes);

  /// For any stream, at once. Freeing it calls nothing of CUDA's, so a graph's destructor may.
  std::shared_ptr<void> allocate_for_graph(std::size_t bytes);

  [[nodiscard]] std::size_t idle_bytes() const;

 private:
  explicit DevicePool(int device);

  [[nodiscard]] std::size_t statistic(cudaMemPoolAttr which) const;
  void give_back(const Queue& queue, void* memory);

  // Of the thread.
  void tend();
  bool watch_for_a_second(std::unique_lock<std::mutex>& lock);
  void collect(std::unique_lock<std::mutex>& lock);
  static void stop_threads();

  int device_;
  cudaMemPool_t pool_ = nullptr;
  Queue own_;

  std::mutex mutex_;  ///< for all below
  std::condition_variable changed_;
  std::vector<cudaEvent_t> frees_;  ///< one after each that is queued
  std::vector<void*> orphans_;      ///< of graphs that have been destroyed
  bool is_active_ = false;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace lockstep::detail::gpu::cuda
