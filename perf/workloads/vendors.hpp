#pragma once

// Several vendor libraries in one race, of which the fastest counts.

#include "workloads/workload.hpp"

namespace lockstep::perf {

/// Each further library races under its own name, after the trial's variants.
Trial with_rivals(Trial trial);

/// Null for a variant of Lockstep's.
const Peer* library_for(const Trial& trial, const std::string& variant);

/// The fastest library becomes `vendor`, unless one was wrong: that must not be hidden.
void keep_best_vendor(std::vector<Result>& results, std::size_t variants);

}  // namespace lockstep::perf
