#pragma once

#include <ostream>

#include "report/result.hpp"

namespace lockstep::perf {

/// Schema 1, which docs/tool.md describes. Users store it, so fields may only be added.
void write_json(std::ostream& out, const Record& record);

}  // namespace lockstep::perf
