#pragma once

#include <ostream>

#include "report/result.hpp"

namespace lockstep::perf {

void print_machine(std::ostream& out, const MachineFacts& machine);
void print_contest(std::ostream& out, const Contest& contest);

}  // namespace lockstep::perf
