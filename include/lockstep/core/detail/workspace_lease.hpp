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
  void (*at_finalize)(void (*hook)()) = nullptr;  ///< if its memory must be freed by then
};

/// Temporary memory for one call: the caller's Workspace, or else one from the library's pool.
/// A pooled workspace is only lent again to the same queue, where earlier work on it ends first.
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
  Workspace* callers_;
  Queue queue_;
  Allocator allocator_;
  Workspace pooled_;
  std::byte* data_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace lockstep::detail
