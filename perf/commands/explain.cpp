#include <algorithm>
#include <cctype>
#include <cstdint>
#include <iostream>
#include <string_view>

#include "commands/commands.hpp"
#include "commands/device_choice.hpp"
#include "commands/file_product.hpp"
#include "inspect/residues.hpp"
#include "report/table.hpp"
#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"
#include "tuning/candidates.hpp"
#include "workloads/gemm.hpp"

namespace lockstep::perf {
namespace {

/// Planning reads no entry, so the operands only need addresses that lie apart.
DeviceProduct imagined_product(const ExplainRequest& request) {
  if (request.workload.empty()) throw InputError("name a product and its extents, or give --files");
  const auto type = std::ranges::find(product_types(), request.workload,
                                      [](const auto& named) { return named.first; });
  if (type == product_types().end()) {
    throw InputError("unknown product " + excerpt(request.workload) +
                     "; choose from: sgemm dgemm cgemm zgemm");
  }
  std::vector<Index> extents = request.extents;
  if (extents.size() == 1) extents.resize(3, extents.front());
  if (extents.size() != 3) throw InputError("give one extent, for a square, or three: M N K");
  const std::string ops = lower_case(request.ops);
  if (ops.size() != 2 || ops.find_first_not_of("ntc") != std::string::npos) {
    throw InputError("--ops is " + excerpt(request.ops) + "; it must be two of N, T and C");
  }

  constexpr std::uintptr_t spacing = std::uintptr_t{1} << 46;
  const auto real = [&](int e) { return static_cast<double>(extents[e]); };
  if (product_bytes(type->second, real(0), real(1), real(2), false) > spacing) {
    throw InputError("the matrices would take more than 64 TiB");
  }
  const auto address = [](int number) {
    return reinterpret_cast<void*>(number * spacing);  // NOLINT(performance-no-int-to-ptr)
  };
  const auto letter = [&](int which) { return static_cast<char>(std::toupper(ops[which])); };
  return {type->second, extents[0], extents[1], extents[2], address(1),
          address(2),   address(3), letter(0),  letter(1)};
}

struct PlanRow {
  double seconds;
  std::size_t workspace_bytes;
  std::string engine;
  std::string method;
};

const char* const chosen_mark = "  <- chosen";

std::vector<PlanRow> native_rows(const Device& device, const DeviceProduct& product,
                                 const GemmOptions& options, bool is_used) {
  Workspace unused;
  const Candidate chosen = inspect::chosen_candidate(device.processor(), product, options);
  std::vector<Candidate> all = inspect::standard_candidates(device.processor(), product, unused);
  std::ranges::move(inspect::strassen_candidates(device.processor(), product,
                                                 std::max(chosen.strassen_depth + 1, 2), unused),
                    std::back_inserter(all));
  const auto is_like_chosen = [&](const Candidate& other) {
    return std::string_view(other.engine) == chosen.engine && other.method == chosen.method;
  };
  std::erase_if(all, is_like_chosen);
  all.insert(all.begin(), chosen);
  std::ranges::stable_sort(all, {}, [](const Candidate& each) { return each.seconds; });

  const auto remark = [&](const Candidate& each) -> std::string {
    if (is_like_chosen(each)) return is_used ? chosen_mark : "  (if residues are refused)";
    const bool strassen = each.strassen_depth > 0;
    if (options.algorithm != Algorithm::automatic) {
      return strassen == (options.algorithm == Algorithm::strassen) ? "" : "  (not asked for)";
    }
    return strassen && options.accuracy == Accuracy::entrywise ? "  (needs normwise accuracy)" : "";
  };
  std::vector<PlanRow> rows;
  for (const Candidate& each : all) {
    // Of the engines that are not in use, only each one's best route is of interest.
    const bool in_use = std::string_view(each.engine) == chosen.engine;
    if (!in_use && std::ranges::count(rows, each.engine, &PlanRow::engine) > 0) continue;
    rows.push_back({each.seconds, each.workspace_bytes, each.engine,
                    each.method + (in_use ? remark(each) : "  (engine not in use)")});
  }
  return rows;
}

void print_plan(const std::string& time, const std::string& workspace, const std::string& engine,
                const std::string& method) {
  std::cout << formatted("{:>11}{:>11}  {:<14}{}\n", time, workspace, engine, method);
}

void explain_device(const Device& device, const DeviceProduct& product, const GemmOptions& options,
                    const inspect::ResidueReport& residues) {
  const bool by_residues = residues.is_accepted;
  std::vector<PlanRow> rows = native_rows(device, product, options, !by_residues);
  if (!residues.method.empty()) {
    rows.push_back({residues.seconds, residues.workspace_bytes, residues.engine,
                    residues.method + (by_residues ? chosen_mark : "")});
    std::ranges::stable_sort(rows, {}, &PlanRow::seconds);
  }

  std::cout << '\n' << device.info().kind() << ": " << one_line(device.info().name) << '\n';
  print_profile_status(std::cout, device);
  print_plan("predicted", "workspace", "engine", "method");
  for (const auto& [seconds, bytes, engine, method] : rows) {
    print_plan(with_prefix(seconds, "s"),
               bytes > 0 ? with_prefix(static_cast<double>(bytes), "B") : "none", engine, method);
  }
  std::cout << residues.reason << '\n';
}

void explain_shape(const ExplainRequest& request, const GemmOptions& options) {
  const DeviceProduct product = imagined_product(request);
  const Machine machine(request.device != "cpu");
  const std::vector<const Device*> devices = devices_of(machine, request.device);
  std::cout << request.workload << ' ' << product.op_a << product.op_b << ", m = " << product.m
            << ", n = " << product.n << ", k = " << product.k << ", column-major\n";
  for (const Device* device : devices) {
    const inspect::ResidueReport residues =
        inspect::foresee_residues(device->processor(), product, options);
    explain_device(*device, product, options, residues);
    if (residues.is_accepted) {
      std::cout << "That is for evenly scaled entries; --files looks at your own.\n";
    }
  }
}

void explain_files(const ExplainRequest& request, const GemmOptions& options) {
  FileProduct files(request.files[0], request.files[1]);
  DeviceProduct product = files.shape();
  if (product.flops() == 0) throw InputError(files.description() + " is empty, so it has no plan");
  require_memory(files.description(), files.bytes(false), available_host_memory(), "host");
  const Machine machine(request.device != "cpu");
  const std::vector<const Device*> devices = devices_of(machine, request.device);
  HostMatrix a = files.read_a();
  HostMatrix b = files.read_b();
  HostMatrix c(product.type, product.m, product.n);
  std::cout << one_line(files.description()) << '\n';
  for (const Device* device : devices) {
    if (device->info().is_gpu) {
      require_memory(files.description(), files.bytes(false), device->available_memory(), "GPU");
    }
    const auto on_device = device->place(product, a, b, c);
    explain_device(*device, product, options,
                   inspect::examine_residues(device->processor(), product, options));
  }
}

}  // namespace

int run_explain(const ExplainRequest& request) {
  const GemmOptions options{
      .algorithm = algorithms().at(request.algorithm),
      .accuracy = request.accuracy == "normwise" ? Accuracy::normwise : Accuracy::entrywise};
  if (!request.cluster.card.empty()) {
    explain_scaling(request, imagined_product(request));
  } else {
    (request.files.empty() ? explain_shape : explain_files)(request, options);
  }
  return 0;
}

}  // namespace lockstep::perf
