#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "page/findings.hpp"

namespace lockstep::perf {

/// HTML tables of one device's workloads against their variants. Nothing if none ran there.
void write_map(std::ostream& out, const std::vector<Topic>& topics, const std::string& device);

}  // namespace lockstep::perf
