#include "commands/schedule.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <stdexcept>

#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"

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
    std::string message = formatted("unknown {} {}; choose from:", what, excerpt(name));
    for (const std::string& choice : known) message.append(" ").append(choice);
    throw InputError(message);
  }
}

bool can_run(const DeviceWithPeer& target, const Workload& workload, const std::string& variant) {
  const DeviceInfo info = target.device->info();
  if (!info.is_gpu && (workload.cpu_size == 0 || contains(workload.gpu_variants, variant))) {
    return false;
  }
  if (info.is_gpu && contains(workload.cpu_variants, variant)) return false;
  const bool has_vendor = target.peer || workload.has_own_vendor;
  if (variant.starts_with("vendor") && (!has_vendor || (workload.spans_ranks && info.is_gpu))) {
    return false;
  }
  return !contains(workload.kokkos_variants, variant) || !info.kokkos_space.empty();
}

/// Without --size it goes on to twice the usual size, where Strassen has a chance.
std::set<Index> sweep_of(const CompareRequest& request, const Workload& workload, Index size) {
  const Names usual{"dgemm", "hllc", "saxpy", "nbody"};
  const auto [first, factor] = workload.size_sweep;
  if (!request.sweeps() || factor == 0) return {};
  if (request.workloads.empty() && !contains(usual, workload.name)) return {};
  const Index last = request.size > 0 ? size : 2 * size;
  std::set<Index> sizes;
  for (Index each = first; each <= last; each *= factor) sizes.insert(each);
  return sizes;
}

bool fits(const Workload& workload, Index size, const Device& device) {
  return workload.bytes(static_cast<double>(size)) <=
         std::min(available_host_memory(), device.available_memory());
}

/// A size that the user did not ask for gives way to a small memory. Ranks could not agree on that.
Index size_for(const CompareRequest& request, const Workload& workload, const Device& device) {
  if (request.size > 0) return request.size;
  Index size = device.info().is_gpu ? workload.gpu_size : workload.cpu_size;
  while (!workload.spans_ranks && size > 1 && !fits(workload, size, device)) size /= 2;
  return size;
}

void check_size(const Workload& workload, Index size, const Device& device,
                const RankPlacement& placement) {
  const std::string what = formatted("{} of size {}", workload.name, size);
  const double bytes = workload.bytes(static_cast<double>(size)) / placement.ranks;
  require_memory(what, bytes * placement.on_node, available_host_memory(), "host");
  if (device.info().is_gpu) require_memory(what, bytes, device.available_memory(), "GPU");
  if (size > workload.most_size) {
    throw InputError(formatted("{} is past its limit of {}", what, workload.most_size));
  }
}

void keep_inputs(std::vector<BenchmarkCase>& cases, const Names& beginnings) {
  for (const std::string& beginning : beginnings) {
    if (std::ranges::none_of(
            cases, [&](const BenchmarkCase& f) { return f.input.starts_with(beginning); })) {
      throw InputError("no input begins with " + excerpt(beginning) + "; the first is " +
                       cases.front().input);
    }
  }
  if (beginnings.empty()) return;
  std::erase_if(cases, [&](const BenchmarkCase& f) {
    return std::ranges::none_of(beginnings,
                                [&](const std::string& b) { return f.input.starts_with(b); });
  });
}

}  // namespace

std::vector<Workload> chosen_workloads(const CompareRequest& request) {
  std::vector<Workload> workloads;
  for (const auto topic : {gemm_workloads, residue_workloads, host_gemm_workloads, solver_workloads,
                           dense_workloads, distributed_workloads, flow_workloads,
                           batched_workloads, batched_solver_workloads, classic_workloads}) {
    std::ranges::move(topic(), std::back_inserter(workloads));
  }

  Names names;
  for (const Workload& workload : workloads) names.push_back(workload.name);
  check_names("workload", request.workloads, names);
  std::erase_if(workloads, [&](const Workload& w) {
    if (!request.workloads.empty()) return !contains(request.workloads, w.name);
    return !w.by_default && !(request.sweeps() && w.name.ends_with("-divergence"));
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

std::vector<BenchmarkCase> schedule(const CompareRequest& request,
                                    const std::vector<Workload>& workloads,
                                    const std::vector<DeviceWithPeer>& targets,
                                    const RankPlacement& placement) {
  std::vector<BenchmarkCase> cases;
  for (const Workload& workload : workloads) {
    for (const DeviceWithPeer& target : targets) {
      Names variants = workload.variants;
      std::erase_if(variants, [&](const std::string& variant) {
        return !is_chosen(request.variants, variant) || !can_run(target, workload, variant);
      });
      if (variants.empty()) continue;

      const Device& device = *target.device;
      const Index size = size_for(request, workload, device);
      check_size(workload, size, device, placement);
      std::set<Index> sizes = sweep_of(request, workload, size);
      std::erase_if(sizes, [&](Index each) { return !fits(workload, each, device); });
      sizes.insert(size);
      const Names inputs = workload.inputs_at ? workload.inputs_at(size) : workload.inputs;
      for (const std::string& input : inputs) {
        const bool is_swept = input == inputs.back() || !request.inputs.empty();
        for (const Index each : is_swept ? sizes : std::set{size}) {
          cases.push_back({&workload, &target, input, each, variants});
        }
      }
    }
  }
  if (cases.empty()) {
    throw std::runtime_error("none of the chosen variants can run here; see `lockstep info`");
  }
  keep_inputs(cases, request.inputs);
  return cases;
}

}  // namespace lockstep::perf
