#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/core/workspace.hpp>

namespace lockstep::detail {

/// Allocates in one memory space, on behalf of one execution-space instance.
struct Allocator {
  std::string_view memory_space;
  const void* instance;
  std::shared_ptr<void> (*allocate)(const void* instance, std::size_t bytes);

  /// For a GPU's queue: see gpu::borrow.
  std::shared_ptr<void> (*borrow)(const Queue& queue, std::size_t bytes) = nullptr;

  void (*at_finalize)(void (*hook)()) = nullptr;         ///< if idle memory must be freed by then
  std::size_t most_idle_bytes = std::size_t{512} << 20;  ///< for queues other than a GPU's
};

std::shared_ptr<void> allocate_on_heap(std::size_t bytes);

/// Temporary memory for one call: the caller's Workspace, or else the library's. Work that uses it
/// must be on the lease's queue, or have ended, when the lease does.
class WorkspaceLease {
 public:
  static constexpr std::size_t alignment = 256;

  WorkspaceLease(Workspace* callers, const Queue& queue, const Allocator& allocator,
                 std::size_t bytes = 0);
  WorkspaceLease(const WorkspaceLease&) = delete;
  WorkspaceLease& operator=(const WorkspaceLease&) = delete;
  ~WorkspaceLease();

  /// Loses the contents if it has to grow. If that fails, it throws Error and holds nothing.
  void reserve(std::size_t bytes);

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  void replace(Workspace& workspace, std::size_t bytes) const;

  Workspace* callers_;
  Queue queue_;
  Allocator allocator_;
  Workspace own_;
  std::byte* data_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace lockstep::detail
