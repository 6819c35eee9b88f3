#pragma once

// A GPU's memory and streams, for code that has no Kokkos. Failures throw Error.

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/core/detail/workspace_lease.hpp>

namespace lockstep::detail::gpu {

/// Why no GPU can be used, or nothing if one can. Only then may the other functions be called.
std::string obstacle();

int device_count();

/// Makes it the calling thread's current device.
void use_device(int device);

/// The default stream of the current device.
Queue default_queue();

std::string processor_name(int device);

enum class Priority { usual, high };

/// It does not wait for the default stream, and lasts as long as the process.
Queue new_stream(int device, Priority priority);

/// Later work on `then` waits for what is now queued on `first`. The host does not.
void order(const Queue& first, const Queue& then);

/// In bytes.
struct Memory {
  std::size_t free;  ///< with what the library holds idle, which any allocation can take
  std::size_t total;
};

Memory memory_of(int device);

/// Freeing it waits for the device.
std::shared_ptr<void> allocate(int device, std::size_t bytes);

/// The result refers to `queue`.
Allocator allocator_of(const Queue& queue);

/// Copies to and from the GPU are several times faster while the result lives.
std::shared_ptr<void> pin(std::span<std::byte> memory);

std::shared_ptr<void> allocate_pinned(int device, std::size_t bytes);
bool is_pinned(const void* host);

/// `count` runs of `bytes`, whose starts lie a pitch apart.
struct Lines {
  std::size_t bytes;
  std::size_t count = 1;
  std::size_t to_pitch = bytes;
  std::size_t from_pitch = bytes;
};

// These are queued. Memory may be the host's or the device's.
void copy(const Queue& queue, void* to, const void* from, const Lines& lines);
void fill(const Queue& queue, void* memory, std::size_t bytes, std::byte value);

void wait(const Queue& queue);

}  // namespace lockstep::detail::gpu
