#pragma once

// Workspaces that no call is using, for all queues but those of CUDA and HIP. Any thread may call.

#include <lockstep/core/detail/workspace_lease.hpp>

namespace lockstep::detail::host_pool {

/// One that this queue has used, as earlier work on it then ends first. It may be empty.
Workspace take(const Queue& queue, const Allocator& allocator);

/// The oldest are freed when they hold more than the allocator's limit between them.
void give_back(const Queue& queue, const Allocator& allocator, Workspace workspace) noexcept;

/// Whether there were any.
bool free_all();

}  // namespace lockstep::detail::host_pool
