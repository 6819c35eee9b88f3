#pragma once

#include <ostream>

#include "report/result.hpp"

namespace lockstep::perf {

/// Lists the results that are wrong, or slower than in `baseline` by more than their noise and
/// `tolerance` percent. Returns whether there are none, and no device is missing. Throws InputError
/// if nothing can be compared.
bool holds_up(std::ostream& out, const Record& now, const Record& baseline, double tolerance);

}  // namespace lockstep::perf
