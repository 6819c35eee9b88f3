#include <algorithm>
#include <iostream>
#include <iterator>
#include <stdexcept>

#include "commands/commands.hpp"
#include "commands/stations.hpp"
#include "files/output_file.hpp"
#include "ranks/launch.hpp"
#include "report/json.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {
namespace {

using Names = std::vector<std::string>;

bool contains(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

bool is_chosen(const Names& chosen, const std::string& name) {
  return chosen.empty() || contains(chosen, name);
}

void check_names(const std::string& what, const Names& given, const Names& known) {
  for (const std::string& name : given) {
    if (contains(known, name)) continue;
    std::string message = "unknown " + what + " " + excerpt(name) + "; choose from:";
    for (const std::string& choice : known) message.append(" ").append(choice);
    throw InputError(message);
  }
}

std::vector<Workload> chosen_workloads(const CompareRequest& request) {
  std::vector<Workload> workloads = gemm_workloads();
  std::ranges::move(residue_workloads(), std::back_inserter(workloads));
  std::ranges::move(host_gemm_workloads(), std::back_inserter(workloads));
  std::ranges::move(solver_workloads(), std::back_inserter(workloads));
  std::ranges::move(distributed_workloads(), std::back_inserter(workloads));
  std::ranges::move(flow_workloads(), std::back_inserter(workloads));
  std::ranges::move(batched_workloads(), std::back_inserter(workloads));

  Names names;
  for (const Workload& workload : workloads) names.push_back(workload.name);
  check_names("workload", request.workloads, names);
  std::erase_if(workloads, [&](const Workload& w) {
    return request.workloads.empty() ? !w.by_default : !contains(request.workloads, w.name);
  });

  Names variants;
  for (const Workload& workload : workloads) {
    for (const std::string& variant : workload.variants) {
      if (!contains(variants, variant)) variants.push_back(variant);
    }
  }
  check_names("variant", request.variants, variants);
  return workloads;
}

bool can_run(const Station& station, const Workload& workload, const std::string& variant) {
  if (workload.cpu_size == 0 && !station.device->info().is_gpu) return false;
  if (variant.starts_with("vendor")) return station.peer.has_value();
  return !contains(workload.kokkos_variants, variant) ||
         !station.device->info().kokkos_space.empty();
}

struct Fixture {
  const Workload* workload;
  const Station* station;
  std::string input;
  Index size;
  Names variants;
};

/// Lists the contests, and refuses any that is too large before the first one starts.
std::vector<Fixture> schedule(const CompareRequest& request, const std::vector<Workload>& workloads,
                              const std::vector<Station>& stations, const Seat& seat) {
  std::vector<Fixture> fixtures;
  for (const Workload& workload : workloads) {
    for (const Station& station : stations) {
      Names variants = workload.variants;
      std::erase_if(variants, [&](const std::string& variant) {
        return !is_chosen(request.variants, variant) || !can_run(station, workload, variant);
      });
      const bool on_gpu = station.device->info().is_gpu;
      if (workload.spans_ranks && on_gpu) std::erase(variants, "vendor");
      if (variants.empty()) continue;

      const Index usual_size = on_gpu ? workload.gpu_size : workload.cpu_size;
      const Index size = request.size > 0 ? request.size : usual_size;
      const std::string what = workload.name + " of size " + std::to_string(size);
      const double bytes = workload.bytes(static_cast<double>(size)) / seat.ranks;
      require_memory(what, bytes * seat.on_node, available_host_memory(), "host");
      if (on_gpu) require_memory(what, bytes, station.device->available_memory(), "GPU");
      for (const std::string& input :
           workload.inputs_at ? workload.inputs_at(size) : workload.inputs) {
        fixtures.push_back({&workload, &station, input, size, variants});
      }
    }
  }
  if (fixtures.empty()) {
    throw std::runtime_error("none of the chosen variants can run here; see `lockstep info`");
  }
  return fixtures;
}

void keep_inputs(std::vector<Fixture>& fixtures, const Names& beginnings) {
  for (const std::string& beginning : beginnings) {
    if (std::ranges::none_of(fixtures,
                             [&](const Fixture& f) { return f.input.starts_with(beginning); })) {
      throw InputError("no input begins with " + excerpt(beginning) + "; the first is " +
                       fixtures.front().input);
    }
  }
  if (beginnings.empty()) return;
  std::erase_if(fixtures, [&](const Fixture& f) {
    return std::ranges::none_of(beginnings,
                                [&](const std::string& b) { return f.input.starts_with(b); });
  });
}

int compare(const CompareRequest& request, const std::vector<Workload>& workloads,
            const Seat& seat) {
  const Machine machine(request.device != "cpu", seat.gpu);
  const std::vector<Station> stations = stations_of(machine, request.device, request.blas);
  std::vector<Fixture> fixtures = schedule(request, workloads, stations, seat);
  keep_inputs(fixtures, request.inputs);
  const MachineFacts facts = facts_of(machine, stations);
  print_machine(std::cout, facts);

  Progress progress(static_cast<int>(fixtures.size()));
  std::vector<Contest> contests;
  std::vector<Contest> of_suites;
  int wrong = 0;
  for (const auto& [workload, station, input, size, variants] : fixtures) {
    progress.begin(workload->name + " on " + station->device->info().kind() + ", " + input);
    contests.push_back(workload->run(
        {*station->device, station->peer, input, size, variants, progress, request.gpus}));
    progress.end();
    print_contest(std::cout, contests.back());
    if (workload->inputs_at) of_suites.push_back(contests.back());
    for (const Result& result : contests.back().results) wrong += result.verdict.ok ? 0 : 1;
  }
  print_summary(std::cout, of_suites);

  if (request.json && seat.rank == 0) {
    write_output(*request.json, [&](std::ostream& out) { write_json(out, facts, contests); });
  }
  if (wrong > 0) std::cerr << "lockstep: results that failed their check: " << wrong << '\n';
  return wrong > 0 ? 1 : 0;
}

}  // namespace

int run_compare(const CompareRequest& request) {
  const std::vector<Workload> workloads = chosen_workloads(request);
  const auto on_each = [&](const Seat& seat) {
    if (request.json && seat.rank == 0) check_output(*request.json);
    return compare(request, workloads, seat);
  };
  if (std::ranges::none_of(workloads, &Workload::spans_ranks)) return on_each({});
  if (!std::ranges::all_of(workloads, &Workload::spans_ranks)) {
    throw InputError("pdgemm and pdgetrf run over MPI; compare the other workloads separately");
  }
  return on_all_ranks(request.device != "cpu", on_each);
}

}  // namespace lockstep::perf
