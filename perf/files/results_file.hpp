#pragma once

#include <string>

#include "report/result.hpp"

namespace lockstep::perf {

/// Reads the JSON of this or any earlier release. Throws InputError, which names the place.
Record read_results(const std::string& path);

}  // namespace lockstep::perf
