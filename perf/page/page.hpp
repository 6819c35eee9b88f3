#pragma once

#include <ostream>
#include <span>

#include "report/result.hpp"

namespace lockstep::perf {

/// One HTML file without scripts or links to other files, with a column for each record.
void write_page(std::ostream& out, std::span<const Record> records);

}  // namespace lockstep::perf
