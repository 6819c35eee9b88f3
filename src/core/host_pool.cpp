#include "core/host_pool.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

namespace lockstep::detail::host_pool {
namespace {

struct CachedWorkspace {
  std::string_view memory_space;
  std::uint64_t queue = 0;
  Workspace workspace;

  [[nodiscard]] bool is_empty() const { return workspace.bytes() == 0; }
};

/// The most recent first, and the empty ones last. It allocates nothing, so that giving back cannot
/// fail.
using Slots = std::array<CachedWorkspace, 256>;

std::mutex pool_mutex;
bool has_hook = false;

Slots& slots() {
  // Never destroyed: if Kokkos was not finalised, its memory cannot be freed at exit.
  static Slots& all = *new Slots;
  return all;
}

/// Or a child could inherit the lock from a thread that it does not have.
[[gnu::constructor]] void lock_during_forks() {
  const auto unlock = [] { pool_mutex.unlock(); };
  pthread_atfork([] { pool_mutex.lock(); }, unlock, unlock);
}

Slots::iterator end_of_used() { return std::ranges::find_if(slots(), &CachedWorkspace::is_empty); }

Workspace remove(Slots::iterator slot) {
  const auto end = end_of_used();
  Workspace workspace = std::move(slot->workspace);
  std::move(slot + 1, end, slot);
  return workspace;
}

}  // namespace

Workspace take(const Queue& queue, const Allocator& allocator) {
  const std::scoped_lock lock(pool_mutex);
  if (allocator.at_finalize != nullptr && !has_hook) {
    allocator.at_finalize([] { free_all(); });
    has_hook = true;
  }
  const auto end = end_of_used();
  const auto found = std::find_if(slots().begin(), end, [&](const CachedWorkspace& idle) {
    return idle.memory_space == allocator.memory_space && idle.queue == queue.id;
  });
  return found == end ? Workspace() : remove(found);
}

void give_back(const Queue& queue, const Allocator& allocator, Workspace workspace) noexcept {
  if (workspace.bytes() > allocator.most_idle_bytes) return;
  const std::scoped_lock lock(pool_mutex);
  Slots& all = slots();
  const auto last = std::min(end_of_used(), all.end() - 1);
  std::move_backward(all.begin(), last, last + 1);
  all.front() = {allocator.memory_space, queue.id, std::move(workspace)};

  std::size_t held = 0;
  for (auto slot = all.begin(); slot != all.end() && !slot->is_empty();) {
    const bool is_alike = slot->memory_space == allocator.memory_space;
    if (is_alike) held += slot->workspace.bytes();
    if (is_alike && held > allocator.most_idle_bytes) {
      remove(slot);
    } else {
      ++slot;
    }
  }
}

bool free_all() {
  const std::scoped_lock lock(pool_mutex);
  const bool had_any = !slots().front().is_empty();
  for (CachedWorkspace& idle : slots()) idle = {};
  return had_any;
}

}  // namespace lockstep::detail::host_pool
