#pragma once

#include <cstddef>

#include <lockstep/core/detail/workspace_lease.hpp>

namespace lockstep::detail {

/// Host memory, for code that has no Kokkos.
inline constexpr Allocator heap{"host", nullptr, [](const void* /*instance*/, std::size_t bytes) {
                                  return allocate_on_heap(bytes);
                                }};

}  // namespace lockstep::detail
