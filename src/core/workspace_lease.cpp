#include <lockstep/core/detail/workspace_lease.hpp>

#include <sys/mman.h>

#include <exception>
#include <mutex>
#include <string>
#include <utility>

#include <lockstep/core/detail/gpu_workspace.hpp>
#include <lockstep/core/error.hpp>

#include "core/formatted.hpp"
#include "core/host_pool.hpp"

namespace lockstep::detail {
namespace {

/// Packed panels span more pages than the TLB holds. The advice covers only our own memory.
void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

bool borrows(const Queue& queue, const Allocator& allocator) {
  return queue.kind == Queue::Kind::gpu && allocator.borrow != nullptr;
}

}  // namespace

std::shared_ptr<void> allocate_on_heap(std::size_t bytes) {
  return {::operator new(bytes), [](void* owned) { ::operator delete(owned); }};
}

// A graph gets memory of its own: the caller's could grow, or be destroyed, before a replay.
WorkspaceLease::WorkspaceLease(Workspace* callers, const Queue& queue, const Allocator& allocator,
                               std::size_t bytes)
    : callers_(queue.is_capturing ? nullptr : callers), queue_(queue), allocator_(allocator) {
  reserve(bytes);
}

void WorkspaceLease::reserve(std::size_t bytes) {
  if (bytes <= capacity_) return;
  if (callers_ == nullptr && own_.bytes() == 0 && queue_.kind != Queue::Kind::gpu) {
    own_ = host_pool::take(queue_, allocator_);
  }
  Workspace& workspace = callers_ != nullptr ? *callers_ : own_;

  std::size_t needed = bytes + alignment;
  if (workspace.bytes() < needed || workspace.memory_space_ != allocator_.memory_space ||
      workspace.device_ != queue_.device) {
    data_ = nullptr;
    capacity_ = 0;
    replace(workspace, needed);
  }
  void* start = workspace.memory_.get();
  data_ = static_cast<std::byte*>(std::align(alignment, bytes, start, needed));
  capacity_ = workspace.bytes() - alignment;
}

void WorkspaceLease::replace(Workspace& workspace, std::size_t bytes) const {
  std::shared_ptr<void>& memory = workspace.memory_;
  memory.reset();
  try {
    if (callers_ == nullptr && borrows(queue_, allocator_)) {
      static std::once_flag hook;
      if (allocator_.at_finalize != nullptr) {
        std::call_once(hook, allocator_.at_finalize, gpu::close_pools);
      }
      memory = allocator_.borrow(queue_, bytes);
    }
    if (!memory) memory = allocator_.allocate(allocator_.instance, bytes);
  } catch (const std::exception& cause) {
    if (queue_.kind != Queue::Kind::gpu && host_pool::free_all()) return replace(workspace, bytes);
    throw Error(formatted("cannot allocate {} bytes of workspace in {} memory: {}", bytes,
                          allocator_.memory_space, cause.what()));
  }
  workspace.bytes_ = bytes;
  workspace.memory_space_ = allocator_.memory_space;
  workspace.device_ = queue_.device;
  if (queue_.kind == Queue::Kind::host) prefer_huge_pages(memory.get(), bytes);
}

WorkspaceLease::~WorkspaceLease() {
  if (own_.bytes() > 0 && queue_.kind != Queue::Kind::gpu) {
    host_pool::give_back(queue_, allocator_, std::move(own_));
  }
}

}  // namespace lockstep::detail
