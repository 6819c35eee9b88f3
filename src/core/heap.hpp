#pragma once

#include <cstddef>
#include <memory>

#include <lockstep/core/detail/workspace_lease.hpp>

namespace lockstep::detail {

/// Host memory, for code that has no Kokkos.
inline constexpr Allocator heap{
    "host", nullptr, [](const void* /*instance*/, std::size_t bytes) -> std::shared_ptr<void> {
      return std::make_unique_for_overwrite<std::byte[]>(bytes);
    }};

}  // namespace lockstep::detail
