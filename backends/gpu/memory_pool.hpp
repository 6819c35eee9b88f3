#pragma once

// What backends/cuda and backends/hip each supply for gpu::borrow.

#include <cstddef>
#include <cstdint>
#include <memory>

#include <lockstep/core/detail/gpu_workspace.hpp>

namespace lockstep::detail::gpu {

/// Work on streams of one id runs in order. The queue is not capturing.
std::uint64_t stream_id(const Queue& queue);

/// As gpu::borrow, for a queue that is not capturing. The program can have the memory again once it
/// has waited for the queue.
std::shared_ptr<void> borrow_from_pool(const Queue& queue, std::size_t bytes);

/// As gpu::borrow, for a queue that is.
std::shared_ptr<void> borrow_for_graph(const Queue& queue, std::size_t bytes);

/// What the pool holds and has not lent.
std::size_t idle_bytes(int device);

}  // namespace lockstep::detail::gpu
