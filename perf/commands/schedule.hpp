#pragma once

// From a request to compare, to the list of its comparisons. Whatever cannot be done throws before
// the first one starts.

#include <string>
#include <vector>

#include "commands/commands.hpp"
#include "commands/device_choice.hpp"
#include "ranks/launch.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {

struct BenchmarkCase {
  const Workload* workload;
  const DeviceWithPeer* target;
  std::string input;
  Index size;
  std::vector<std::string> variants;
};

std::vector<Workload> chosen_workloads(const CompareRequest& request);

std::vector<BenchmarkCase> schedule(const CompareRequest& request,
                                    const std::vector<Workload>& workloads,
                                    const std::vector<DeviceWithPeer>& targets,
                                    const RankPlacement& placement);

}  // namespace lockstep::perf
