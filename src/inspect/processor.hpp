#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <lockstep/core/detail/workspace_lease.hpp>

#include "inspect/types.hpp"

namespace lockstep::inspect {

/// A CPU or a GPU as the back ends see it, with or without Kokkos. Failures throw Error.
class Processor {
 public:
  /// Without an allocator, it takes memory from the heap or from the GPU's runtime.
  explicit Processor(const detail::Queue& queue, std::optional<detail::Allocator> allocator = {})
      : queue_(queue), allocator_(allocator) {}

  static Processor cpu(int threads = 1);
  /// The default stream of the current device.
  static Processor gpu();

  /// A GPU is one of CUDA or HIP.
  [[nodiscard]] bool is_gpu() const { return queue_.kind == detail::Queue::Kind::gpu; }
  [[nodiscard]] std::string name() const;

  // These are for a GPU.
  [[nodiscard]] int number() const { return queue_.device; }
  [[nodiscard]] void* stream() const { return queue_.stream; }
  [[nodiscard]] std::size_t free_bytes() const;
  /// Why its kernels are not at their best, or nothing.
  [[nodiscard]] std::string drawback() const;
  [[nodiscard]] std::shared_ptr<void> allocate_pinned(std::size_t bytes) const;
  // Memory may be the host's or the device's, and the work is queued.
  void copy(void* to, const void* from, std::size_t bytes) const;
  void fill(void* memory, std::size_t bytes, std::byte value) const;

  /// Aligned as the library's workspace is.
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const;
  void wait() const;

  // For this folder, and for tests. The allocator refers to this object.
  [[nodiscard]] const detail::Queue& queue() const { return queue_; }
  [[nodiscard]] detail::Allocator allocator() const;

 private:
  detail::Queue queue_;
  std::optional<detail::Allocator> allocator_;
};

/// How many threads the CPU's kernels would get here.
int available_threads();

/// Why no GPU can be used, or nothing if one can.
std::string gpu_obstacle();

/// Makes it the calling thread's current device.
void use_gpu(int number);

/// Copies to and from a GPU are several times faster while the result lives. It may be null.
std::shared_ptr<void> pin(std::span<std::byte> memory);

}  // namespace lockstep::inspect
