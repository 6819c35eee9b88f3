#include <algorithm>
#include <iostream>

#include "commands/compare_output.hpp"
#include "commands/schedule.hpp"
#include "files/output_file.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
#include "report/transfers.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {

static int compare(const CompareRequest& request, const std::vector<Workload>& workloads,
                   const RankPlacement& placement) {
  const Machine machine(request.device != "cpu", placement.gpu);
  const std::vector<DeviceWithPeer> targets =
      devices_with_peers(machine, request.device, request.blas);
  const std::vector<BenchmarkCase> cases = schedule(request, workloads, targets, placement);
  const MachineFacts facts = facts_of(machine, targets);
  print_machine(std::cout, facts);

  CompareOutput output(request, facts, placement.rank == 0);
  Progress progress(static_cast<int>(cases.size()));
  std::vector<Comparison> of_suites;
  int wrong = 0;
  try {
    for (const auto& [workload, target, input, size, variants] : cases) {
      const Device& device = *target->device;
      progress.begin(formatted("{} on {}, {}", workload->name, device.info().kind(), input));
      Comparison comparison =
          workload->run({device, target->peer, input, size, variants, progress, request.gpus});
      comparison.transfer_seconds = transfer_seconds(device.processor(), comparison.cost);
      output.add(comparison);
      progress.end();
      print_comparison(std::cout, comparison);
      if (workload->inputs_at) of_suites.push_back(comparison);
      for (const Result& result : comparison.results) wrong += result.verdict.ok ? 0 : 1;
    }
  } catch (...) {
    output.save_after_failure();
    throw;
  }
  print_summary(std::cout, of_suites);
  output.save_complete();
  if (wrong > 0) std::cerr << "lockstep: results that failed their check: " << wrong << '\n';
  return wrong > 0 ? 1 : 0;
}

int run_compare(const CompareRequest& request) {
  const std::vector<Workload> workloads = chosen_workloads(request);
  const auto on_each = [&](const RankPlacement& placement) {
    if (request.json && placement.rank == 0) check_output(*request.json);
    if (request.html && placement.rank == 0) check_output(*request.html);
    if (request.html && request.json) check_distinct(*request.html, *request.json);
    return compare(request, workloads, placement);
  };
  if (std::ranges::none_of(workloads, &Workload::spans_ranks)) return on_each({});
  if (!std::ranges::all_of(workloads, &Workload::spans_ranks)) {
    throw InputError("pdgemm and pdgetrf run over MPI; compare the other workloads separately");
  }
  return on_all_ranks(request.device != "cpu", on_each);
}

}  // namespace lockstep::perf
