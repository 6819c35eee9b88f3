#pragma once

// The routes that the engine offers, and what each would demand of the machine.

#include "summation.hpp"

namespace lockstep::cpu {

void offer_routes(const Geometry& geometry, const ProductSummary& product, int threads,
                  const detail::Offer& offer);

/// An update of `entries` entries that reads `terms` blocks and writes `targets`.
detail::Route update_route(const Geometry& geometry, Index entries, int terms, int targets,
                           int threads);

}  // namespace lockstep::cpu
