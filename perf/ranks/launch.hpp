#pragma once

// The tool under mpiexec, as its other parts see it. Nothing here needs MPI's header.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <string_view>

#include "commands/commands.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {

/// By what the common launchers set, so that a plain run does not pay for starting MPI.
inline bool is_one_of_many() {
  const auto is_above_one = [](const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr && std::string_view(value) != "1";
  };
  const bool is_counted = std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr;
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}, is_above_one) ||
         (!is_counted && std::getenv("PMIX_RANK") != nullptr);
}

/// A process's place among those of one command.
struct RankPlacement {
  int rank = 0;
  int ranks = 1;
  int on_node = 1;  ///< ranks
  int gpu = -1;     ///< -1 for the default one
};

/// Runs `command` within MPI. Only the first rank prints, and only its status or exception gets
/// out. If some ranks throw and the others do not follow soon, it ends them all.
int on_all_ranks(bool wants_gpu, const std::function<int(const RankPlacement&)>& command);

// These need on_all_ranks().
int run_hpl_on_ranks(const HplRequest& request, const RankPlacement& placement);
Comparison run_distributed_product(const Setup& setup);
Comparison run_distributed_factorisation(const Setup& setup);

}  // namespace lockstep::perf
