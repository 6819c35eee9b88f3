#pragma once

// Several vendor libraries in one comparison, of which the fastest counts.

#include "workloads/workload.hpp"

namespace lockstep::perf {

/// Each further library is timed under its own name, after the setup's variants.
Setup with_rivals(Setup setup);

/// The same, without the libraries that lack a routine. It takes those out of `setup` too.
Setup with_able_rivals(Setup& setup, bool (*lacks)(const Peer& library));

/// Null for a variant of Lockstep's.
const Peer* library_for(const Setup& setup, const std::string& variant);

/// The fastest library becomes `vendor`, unless one was wrong: that must not be hidden.
void keep_best_vendor(std::vector<Result>& results, std::size_t variants);

}  // namespace lockstep::perf
