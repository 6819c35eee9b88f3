#pragma once

#include <ostream>

#include "report/result.hpp"

namespace lockstep::perf {

void print_machine(std::ostream& out, const MachineFacts& machine);
void print_comparison(std::ostream& out, const Comparison& comparison);

/// Whether the device's machine profile is in use, and if not, why.
void print_profile_status(std::ostream& out, const Device& device);

}  // namespace lockstep::perf
