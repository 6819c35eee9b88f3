// The Linpack benchmark, on one device unless a launcher has started several ranks.

#include <algorithm>
#include <iostream>

#include "commands/commands.hpp"
#include "commands/device_choice.hpp"
#include "commands/hpl_report.hpp"
#include "ranks/launch.hpp"
#include "solvers/linear_system.hpp"
#include "support/text.hpp"
#include "support/timing.hpp"
#include "workloads/gemm.hpp"

namespace lockstep::perf {
namespace {

void explain_differences(const HplInput& input) {
  const auto is_one_process = [](const HplGrid& grid) { return grid.rows == 1 && grid.cols == 1; };
  if (!std::ranges::all_of(input.grids, is_one_process)) {
    std::cout << "Note: this is one process, so the grid is 1 x 1. Use mpiexec for the file's.\n";
  }
  if (!input.blocks.empty()) {
    std::cout
        << "Note: each N runs once. Lockstep chooses NB and the algorithm, and prints here.\n";
  }
}

HplRun solve_random(const Device& device, Index n, bool is_mixed) {
  HostMatrix a = random_matrix({}, n, n, 1);
  const HostMatrix b = random_matrix({}, n, 1, 2);
  LinearSystem system(device, a, b);
  Refinement refinement;
  const double seconds = seconds_of([&] { refinement = system.solve(is_mixed); });
  return {.n = n,
          .seconds = seconds,
          .residual = residual_of(a, system.solution(), b),
          .refinement = refinement};
}

}  // namespace

int run_hpl(const HplRequest& request) {
  if (is_one_of_many()) {
    return on_all_ranks(request.device != "cpu", [&](const RankPlacement& placement) {
      return run_hpl_on_ranks(request, placement);
    });
  }
  HplInput input = request.file ? read_hpl_dat(*request.file) : HplInput{{request.size}};
  const Machine machine(request.device != "cpu");
  if (!request.file && request.size == 0) input.sizes = {usual_hpl_size(machine.gpu() != nullptr)};

  const Index largest = std::ranges::max(input.sizes);
  const std::string what = formatted("Linpack of size {}", largest);
  const auto n = static_cast<double>(largest);
  const Device& device = solving_device(machine, request.device, what, 8 * n * n,
                                        LinearSystem::bytes({}, n, 1, request.mixed));
  HplReport report(device, request.mixed, input.threshold);
  explain_differences(input);
  solve_random(device, std::min(largest, hpl_warm_up_size), request.mixed);
  for (const Index size : input.sizes) {
    size > 0 ? report.add(solve_random(device, size, request.mixed)) : report.skip();
  }
  return report.conclude();
}

}  // namespace lockstep::perf
