#pragma once

#include <ostream>
#include <span>

#include "report/result.hpp"

namespace lockstep::perf {

/// For each workload and device, and then for each device, how `auto` fared over many inputs.
void print_summary(std::ostream& out, std::span<const Comparison> comparisons);

}  // namespace lockstep::perf
