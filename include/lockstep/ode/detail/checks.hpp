#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <lockstep/core/detail/overlap.hpp>
#include <lockstep/core/detail/queue.hpp>
#include <lockstep/ode/record.hpp>

namespace lockstep::detail::ode {

struct Arguments {
  Footprint y;
  Footprint records;  ///< with -1 rows for none
  int least_unknowns;
  int most_unknowns;
  double t0;
  double t1;
  double relative;
  std::span<const double> absolute;
  int most_steps;
  double longest_step;
  bool throws;
};

/// Throws Error for any that is wrong.
void check(std::string_view label, const Queue& queue, const Arguments& given);

/// Throws IntegrationFailed. `first` is the record of the first of the `cells`.
[[noreturn]] void report_failure(std::string_view label, Index count, std::vector<Index> cells,
                                 const OdeRecord& first);

}  // namespace lockstep::detail::ode
