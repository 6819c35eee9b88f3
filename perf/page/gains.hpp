#pragma once

// The opening of the page. Each writes nothing if the record has nothing for it.

#include <ostream>

#include "report/result.hpp"

namespace lockstep::perf {

/// A bar for each workload and device, with the greatest gains first.
void write_gains(std::ostream& out, const Record& record);

/// For each uneven loop, its live lanes, the gain that they allow, and the fastest way.
void write_idle_lanes(std::ostream& out, const Record& record);

}  // namespace lockstep::perf
