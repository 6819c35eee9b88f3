#pragma once

#include <span>

#include "inspect/costs.hpp"

namespace lockstep::perf {

struct Timing {
  inspect::Demand demand;
  double seconds;
  double weight = 1;
};

inspect::Costs scaled_costs(inspect::Costs costs, double factor);

/// The costs, none below zero, whose predictions have the least weighted squares of relative error.
/// What the timings leave open stays near `usual`, scaled to their overall speed.
inspect::Costs fit_costs(std::span<const Timing> timings, const inspect::Costs& usual);

}  // namespace lockstep::perf
