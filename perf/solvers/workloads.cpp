// Factorisations against the vendor's, and solutions in double against mixed precision.

#include <string>

#include "solvers/linear_system.hpp"
#include "solvers/residual.hpp"
#include "workloads/gemm.hpp"
#include "workloads/time_variants.hpp"
#include "workloads/vendors.hpp"

namespace lockstep::perf {
namespace {

/// A random system, on which each run starts afresh.
struct SolverProblem {
  SolverProblem(const Setup& setup, ScalarType type)
      : a(random_matrix(type, setup.size, setup.size, 1)),
        b(random_matrix(type, setup.size, 1, 2)),
        system(setup.device, a, b, true) {}

  [[nodiscard]] Verdict verdict() const {
    const Residual residual = residual_of(a, system.solution(), b);
    return {residual.relative, residual.scaled < Residual::threshold};
  }

  HostMatrix a;
  HostMatrix b;
  LinearSystem system;
};

Comparison comparison_of(const std::string& name, ScalarType type, const Setup& setup,
                         const char* baseline, std::vector<Result> results) {
  const auto n = static_cast<double>(setup.size);
  const double flops = LinearSystem::flops(type, n);
  const double bytes = n * n * static_cast<double>(type.bytes());
  return {name,   setup.input, setup.device.info().kind(), setup.size,           flops,
          "flop", baseline,    std::move(results),         {flops, bytes, bytes}};
}

Comparison run_factorisations(const std::string& name, ScalarType type, Setup setup) {
  const Setup widened =
      with_able_rivals(setup, [](const Peer& library) { return !library.factor; });
  SolverProblem problem(setup, type);
  LinearSystem& system = problem.system;
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    if (const Peer* const library = library_for(setup, variant)) {
      library->factor(type, setup.size, system.matrix(), system.pivots());
      return {library->solver_name};
    }
    system.factor({.algorithm = algorithms().at(variant)});
    return {system.engine()};
  };
  const auto check = [&](const ExecutionInfo& /*execution*/) {
    system.solve_factored();
    return problem.verdict();
  };
  std::vector<Result> results =
      time_variants(widened, {.before_run = [&] { system.reset(); }, .run = run, .check = check});
  keep_best_vendor(results, setup.variants.size());
  return comparison_of(name, type, setup, "vendor", results);
}

Comparison run_solutions(const std::string& name, ScalarType type, const Setup& setup) {
  SolverProblem problem(setup, type);
  LinearSystem& system = problem.system;
  std::string execution;
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    const Refinement refinement = system.solve(variant == "mixed");
    execution =
        std::string(system.engine()) + (variant == "mixed" ? ", " + account_of(refinement) : "");
    return {execution};
  };
  return comparison_of(
      name, type, setup, "double",
      time_variants(
          setup, {.before_run = [&] { system.reset(); },
                  .run = run,
                  .check = [&](const ExecutionInfo& /*execution*/) { return problem.verdict(); }}));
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
           .run = [=](const Setup& setup) { return run(name, type, setup); },
           .by_default = name == "dgetrf",
           .size_sweep = of_orders});
    };
    add(product[0] + std::string("getrf"), {"tiled", "auto", "vendor"}, run_factorisations);
    if (!type.single) add(product[0] + std::string("gesv"), {"double", "mixed"}, run_solutions);
  }
  return workloads;
}

}  // namespace lockstep::perf
