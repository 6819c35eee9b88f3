#pragma once

// The charts of the page. Each function returns none if the results have nothing for it.

#include <vector>

#include "page/chart.hpp"
#include "page/findings.hpp"

namespace lockstep::perf {

std::vector<Chart> divergence_charts(const std::vector<Topic>& topics);
std::vector<Chart> roofline_charts(const std::vector<Topic>& topics);
std::vector<Chart> crossover_charts(const std::vector<Topic>& topics);
std::vector<Chart> strassen_charts(const std::vector<Topic>& topics);
std::vector<Chart> error_charts(const std::vector<Topic>& topics);
std::vector<Chart> work_precision_charts(const std::vector<Topic>& topics);

}  // namespace lockstep::perf
