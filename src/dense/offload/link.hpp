#pragma once

#include <cstddef>
#include <memory>

#include "gpu/runtime.hpp"

namespace lockstep::detail::offload {

enum class Stream { compute, up, down };

/// A device with a memory of its own, as the scheduler sees it. Any thread may call. Failures
/// throw.
class Link {
 public:
  virtual ~Link() = default;

  [[nodiscard]] virtual Queue queue(Stream stream) const = 0;
  [[nodiscard]] virtual gpu::Memory memory() const = 0;

  /// For all three streams. Those for copies must be idle when it is freed.
  [[nodiscard]] virtual std::shared_ptr<void> allocate(std::size_t bytes) const = 0;

  /// Host memory that copies at the link's full speed.
  [[nodiscard]] virtual std::shared_ptr<void> allocate_pinned(std::size_t bytes) const = 0;
  [[nodiscard]] virtual bool is_pinned(const void* host) const = 0;

  /// Is queued.
  virtual void copy(Stream stream, void* to, const void* from, const gpu::Lines& lines) const = 0;
  virtual void wait(Stream stream) const = 0;
};

/// Its streams last as long as the process.
std::unique_ptr<Link> make_gpu_link(int device);

}  // namespace lockstep::detail::offload
