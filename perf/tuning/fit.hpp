#pragma once

#include <span>

#include <lockstep/dense/detail/contract/cost.hpp>

namespace lockstep::perf {

struct Timing {
  detail::Demand demand;
  double seconds;
  double weight = 1;
};

detail::Costs scaled_costs(detail::Costs costs, double factor);

/// The costs, none below zero, whose predictions have the least weighted squares of relative error.
/// What the timings leave open stays near `usual`, scaled to their overall speed.
detail::Costs fit_costs(std::span<const Timing> timings, const detail::Costs& usual);

}  // namespace lockstep::perf
