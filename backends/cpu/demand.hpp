#pragma once

#include "schedule.hpp"

namespace lockstep::cpu {

/// Counts what the busiest of `threads` threads does under a schedule.
detail::Demand demand_of(const Geometry& geometry, const ProductSummary& product,
                         const Schedule& schedule, int threads);

/// Likewise, for an update of `entries` entries that reads `terms` blocks and writes `targets`.
detail::Demand demand_of_update(const Geometry& geometry, Index entries, int terms, int targets,
                                int threads);

}  // namespace lockstep::cpu
