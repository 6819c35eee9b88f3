#pragma once

// From a request to compare, to the list of its contests. Whatever cannot be done throws before the
// first one starts.

#include <string>
#include <vector>

#include "commands/commands.hpp"
#include "commands/stations.hpp"
#include "ranks/launch.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {

struct Fixture {
  const Workload* workload;
  const Station* station;
  std::string input;
  Index size;
  std::vector<std::string> variants;
};

std::vector<Workload> chosen_workloads(const CompareRequest& request);

std::vector<Fixture> schedule(const CompareRequest& request, const std::vector<Workload>& workloads,
                              const std::vector<Station>& stations, const Seat& seat);

}  // namespace lockstep::perf
