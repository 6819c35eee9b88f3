#pragma once

// A machine's results in plain words. This is text, not markup.

#include <string>
#include <vector>

#include "report/result.hpp"

namespace lockstep::perf {

/// A few sentences on all the workloads together.
std::vector<std::string> verdicts_on(const Record& record);

/// A row of headings, and then for each workload where to run it, and in which form.
std::vector<std::vector<std::string>> advice_on(const Record& record);

}  // namespace lockstep::perf
