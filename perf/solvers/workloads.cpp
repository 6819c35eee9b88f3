// Factorisations against the vendor's, and solutions in double against mixed precision.

#include <algorithm>
#include <string>

#include "solvers/linear_system.hpp"
#include "solvers/residual.hpp"
#include "workloads/gemm.hpp"
#include "workloads/race.hpp"
#include "workloads/vendors.hpp"

namespace lockstep::perf {
namespace {

/// A random system, on which each run starts afresh.
struct Contested {
  Contested(const Trial& trial, ScalarType type)
      : a(random_matrix(type, trial.size, trial.size, 1)),
        b(random_matrix(type, trial.size, 1, 2)),
        system(trial.device, a, b, true) {}

  [[nodiscard]] Verdict verdict() const {
    const Residual residual = residual_of(a, system.solution(), b);
    return {residual.relative, residual.scaled < Residual::threshold};
  }

  HostMatrix a;
  HostMatrix b;
  LinearSystem system;
};

Contest contest_of(const std::string& name, ScalarType type, const Trial& trial,
                   const char* baseline, std::vector<Result> results) {
  const auto n = static_cast<double>(trial.size);
  const double flops = LinearSystem::flops(type, n);
  const double bytes = n * n * static_cast<double>(type.bytes());
  return {name,   trial.input, trial.device.info().kind(), trial.size,           flops,
          "flop", baseline,    std::move(results),         {flops, bytes, bytes}};
}

Contest run_factorisations(const std::string& name, ScalarType type, Trial trial) {
  const auto lacks_lu = [&](const std::string& variant) {
    const Peer* const library = library_for(trial, variant);
    return library != nullptr && !library->factor;
  };
  std::erase_if(trial.variants, lacks_lu);
  Trial widened = with_rivals(trial);
  std::erase_if(widened.variants, lacks_lu);

  Contested contested(trial, type);
  LinearSystem& system = contested.system;
  const auto run = [&](const std::string& variant) -> Means {
    if (const Peer* const library = library_for(trial, variant)) {
      library->factor(type, trial.size, system.matrix(), system.pivots());
      return {library->solver_name};
    }
    system.factor({.algorithm = algorithms().at(variant)});
    return {system.engine()};
  };
  const auto check = [&](const Means& /*means*/) {
    system.solve_factored();
    return contested.verdict();
  };
  std::vector<Result> results =
      race(widened, {.before_run = [&] { system.reset(); }, .run = run, .check = check});
  keep_best_vendor(results, trial.variants.size());
  return contest_of(name, type, trial, "vendor", results);
}

Contest run_solutions(const std::string& name, ScalarType type, const Trial& trial) {
  Contested contested(trial, type);
  LinearSystem& system = contested.system;
  std::string means;
  const auto run = [&](const std::string& variant) -> Means {
    const Refinement refinement = system.solve(variant == "mixed");
    means =
        std::string(system.engine()) + (variant == "mixed" ? ", " + account_of(refinement) : "");
    return {means};
  };
  return contest_of(
      name, type, trial, "double",
      race(trial, {.before_run = [&] { system.reset(); },
                   .run = run,
                   .check = [&](const Means& /*means*/) { return contested.verdict(); }}));
}

}  // namespace

std::vector<Workload> solver_workloads() {
  std::vector<Workload> workloads;
  for (const auto& [product, its_type] : product_types()) {
    const ScalarType type = its_type;
    const auto add = [&](const std::string& name, const std::vector<std::string>& variants,
                         auto run) {
      workloads.push_back(
          {.name = name,
           .inputs = {"random"},
           .variants = variants,
           .kokkos_variants = {},
           .cpu_size = 1024,
           .gpu_size = 8192,
           .bytes = [=](double n) { return 1.5 * LinearSystem::bytes(type, n, 1, true); },
           .run = [=](const Trial& trial) { return run(name, type, trial); },
           .by_default = name == "dgetrf",
           .ladder = of_orders});
    };
    add(product[0] + std::string("getrf"), {"tiled", "auto", "vendor"}, run_factorisations);
    if (!type.single) add(product[0] + std::string("gesv"), {"double", "mixed"}, run_solutions);
  }
  return workloads;
}

}  // namespace lockstep::perf
