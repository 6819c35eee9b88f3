#include <algorithm>
#include <iostream>

#include <fmt/core.h>

#include "commands/compare_output.hpp"
#include "commands/schedule.hpp"
#include "files/output_file.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
#include "report/transfers.hpp"
#include "support/input_error.hpp"

namespace lockstep::perf {

static int compare(const CompareRequest& request, const std::vector<Workload>& workloads,
                   const Seat& seat) {
  const Machine machine(request.device != "cpu", seat.gpu);
  const std::vector<Station> stations = stations_of(machine, request.device, request.blas);
  const std::vector<Fixture> fixtures = schedule(request, workloads, stations, seat);
  const MachineFacts facts = facts_of(machine, stations);
  print_machine(std::cout, facts);

  CompareOutput output(request, facts, seat.rank == 0);
  Progress progress(static_cast<int>(fixtures.size()));
  std::vector<Contest> of_suites;
  int wrong = 0;
  try {
    for (const auto& [workload, station, input, size, variants] : fixtures) {
      const Device& device = *station->device;
      progress.begin(fmt::format("{} on {}, {}", workload->name, device.info().kind(), input));
      Contest contest =
          workload->run({device, station->peer, input, size, variants, progress, request.gpus});
      contest.transfer_seconds = transfer_seconds(device.processor(), contest.cost);
      output.add(contest);
      progress.end();
      print_contest(std::cout, contest);
      if (workload->inputs_at) of_suites.push_back(contest);
      for (const Result& result : contest.results) wrong += result.verdict.ok ? 0 : 1;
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
  const auto on_each = [&](const Seat& seat) {
    if (request.json && seat.rank == 0) check_output(*request.json);
    if (request.html && seat.rank == 0) check_output(*request.html);
    if (request.html && request.json) check_distinct(*request.html, *request.json);
    return compare(request, workloads, seat);
  };
  if (std::ranges::none_of(workloads, &Workload::spans_ranks)) return on_each({});
  if (!std::ranges::all_of(workloads, &Workload::spans_ranks)) {
    throw InputError("pdgemm and pdgetrf run over MPI; compare the other workloads separately");
  }
  return on_all_ranks(request.device != "cpu", on_each);
}

}  // namespace lockstep::perf
