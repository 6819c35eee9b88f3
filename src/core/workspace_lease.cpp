#include <lockstep/core/detail/workspace_lease.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/core/error.hpp>

namespace lockstep::detail {
namespace {

/// Workspaces that no call is using, the most recent last.
class Pool {
 public:
  static Pool& instance() {
    // Never destroyed: if Kokkos was not finalised, its memory cannot be freed at exit.
    static Pool& pool = *new Pool;
    return pool;
  }

  Workspace take(const Queue& queue, const Allocator& allocator) {
    const std::scoped_lock lock(mutex_);
    if (allocator.at_finalize != nullptr && !std::exchange(has_hook_, true)) {
      allocator.at_finalize([] { instance().idle_.clear(); });
    }
    const auto latest_first = std::views::reverse(idle_);
    const auto found = std::ranges::find_if(latest_first, [&](const Entry& entry) {
      return entry.queue.kind == queue.kind && entry.queue.id == queue.id;
    });
    if (found == latest_first.end()) return {};
    Workspace workspace = std::move(found->workspace);
    idle_.erase(std::next(found).base());
    return workspace;
  }

  void give_back(const Queue& queue, Workspace workspace) {
    Workspace evicted;  // freed after the lock is released, as that can wait for a GPU
    const std::scoped_lock lock(mutex_);
    const int most = capacity(queue.kind, workspace.bytes());
    const auto is_alike = [&](const Entry& entry) {
      return entry.queue.kind == queue.kind &&
             capacity(queue.kind, entry.workspace.bytes()) == most;
    };
    if (std::ranges::count_if(idle_, is_alike) == most) {
      const auto oldest = std::ranges::find_if(idle_, is_alike);
      evicted = std::move(oldest->workspace);
      idle_.erase(oldest);
    }
    idle_.push_back({queue, std::move(workspace)});
  }

  /// Whether there were any.
  bool free_idle(Queue::Kind kind) {
    const std::scoped_lock lock(mutex_);
    return std::erase_if(idle_, [&](const Entry& entry) { return entry.queue.kind == kind; }) > 0;
  }

 private:
  struct Entry {
    Queue queue;
    Workspace workspace;
  };

  /// On the host there is one per concurrent call. On a GPU there is one per stream, and programs
  /// that make ever new streams must not fill the card. A standard product's is always small.
  static int capacity(Queue::Kind kind, std::size_t bytes) {
    constexpr std::size_t small_bytes = std::size_t{32} << 20;
    if (kind == Queue::Kind::host) return 256;
    return bytes <= small_bytes ? 64 : 8;
  }

  Pool() { idle_.reserve(capacity(Queue::Kind::host, 0) + 3 * capacity(Queue::Kind::gpu, 0)); }

  std::mutex mutex_;
  std::vector<Entry> idle_;
  bool has_hook_ = false;
};

/// Packed panels span more pages than the TLB holds. The advice covers only our own memory.
void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

std::shared_ptr<void> allocate(const Queue& queue, const Allocator& allocator, std::size_t bytes) {
  try {
    return allocator.allocate(allocator.instance, bytes);
  } catch (const std::exception& cause) {
    if (Pool::instance().free_idle(queue.kind)) return allocate(queue, allocator, bytes);
    throw Error("cannot allocate " + std::to_string(bytes) + " bytes of workspace in " +
                std::string(allocator.memory_space) + " memory: " + cause.what());
  }
}

}  // namespace

WorkspaceLease::WorkspaceLease(Workspace* callers, const Queue& queue, const Allocator& allocator,
                               std::size_t bytes)
    : callers_(callers), queue_(queue), allocator_(allocator) {
  reserve(bytes);
}

void WorkspaceLease::reserve(std::size_t bytes) {
  if (bytes <= capacity_) return;
  if (callers_ == nullptr && pooled_.bytes() == 0) {
    pooled_ = Pool::instance().take(queue_, allocator_);
  }
  Workspace& workspace = callers_ != nullptr ? *callers_ : pooled_;

  std::size_t needed = bytes + alignment;
  if (workspace.bytes() < needed || workspace.memory_space_ != allocator_.memory_space ||
      workspace.device_ != queue_.device) {
    data_ = nullptr;
    capacity_ = 0;
    workspace.memory_.reset();
    workspace.memory_ = allocate(queue_, allocator_, needed);
    workspace.bytes_ = needed;
    workspace.memory_space_ = allocator_.memory_space;
    workspace.device_ = queue_.device;
    if (queue_.kind == Queue::Kind::host) prefer_huge_pages(workspace.memory_.get(), needed);
  }
  void* start = workspace.memory_.get();
  data_ = static_cast<std::byte*>(std::align(alignment, bytes, start, needed));
  capacity_ = workspace.bytes() - alignment;
}

WorkspaceLease::~WorkspaceLease() {
  if (pooled_.bytes() > 0) Pool::instance().give_back(queue_, std::move(pooled_));
}

}  // namespace lockstep::detail
