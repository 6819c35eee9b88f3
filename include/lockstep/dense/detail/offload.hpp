#pragma once

// Products of host matrices on a GPU. The scheduler is in src/dense/offload.

#include <optional>

#include <lockstep/core/detail/workspace_lease.hpp>
#include <lockstep/dense/detail/planner.hpp>

namespace lockstep::detail::offload {

/// Nothing if the product is to stay on the CPU. Its extents are positive, and its Finisher is not
/// applied.
template <class T>
std::optional<GemmInfo> multiply(const RatedEngine<T>& cpu, const Queue& queue,
                                 const Allocator& allocator, const Product<T>& product,
                                 const GemmOptions& options);

}  // namespace lockstep::detail::offload
