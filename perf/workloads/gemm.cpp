#include "workloads/gemm.hpp"

#include <algorithm>
#include <optional>
#include <random>
#include <utility>

#include "tuning/candidates.hpp"
#include "workloads/product_check.hpp"
#include "workloads/suite_cases.hpp"
#include "workloads/time_variants.hpp"
#include "workloads/vendors.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {
namespace {

Comparison run_product(const std::string& name, ScalarType type, const SuiteCase& what,
                       const Setup& setup, double pace) {
  const Device& device = setup.device;
  const auto [m, n, k] = what.shape;
  DeviceProduct product{type,    m,       n,           k,           nullptr,
                        nullptr, nullptr, what.ops[0], what.ops[1], what.beta};
  HostMatrix a = random_matrix(type, product.a_rows(), product.a_cols(), 1);
  HostMatrix b = random_matrix(type, product.b_rows(), product.b_cols(), 2);
  HostMatrix c(type, m, n);
  const ProductCheck check(a, b, product.op_a, product.op_b);
  const auto on_device = device.place(product, a, b, c);

  Workspace workspace;
  std::optional<Candidate> best_route;
  if (std::ranges::count(setup.variants, "best-route") > 0) {
    best_route = fastest_when_timed(device, product, workspace);
  }
  int runs = 0;
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    ++runs;
    if (const Peer* library = library_for(setup, variant)) {
      library->multiply(product);
      return {library->name};
    }
    if (best_route && variant == "best-route") {
      best_route->start();
      device.wait();
      return {best_route->engine};
    }
    const GemmInfo info =
        device.multiply(product, {.algorithm = algorithms().at(variant), .workspace = &workspace});
    return {info.engine, info.strassen_depth};
  };

  // With beta = 1, a turn starts from zeros and its runs add up.
  const bool accumulates = what.beta != 0;
  const auto judge = [&](const ExecutionInfo& execution) {
    return check(c, execution.strassen_depth, accumulates ? std::exchange(runs, 0) : 1);
  };
  std::vector<Result> results = time_variants(with_rivals(setup), c, product.c, run, judge, pace,
                                              accumulates ? std::byte{0} : not_a_number_byte);
  keep_best_vendor(results, setup.variants.size());

  const Cost cost{product.flops(), static_cast<double>(a.bytes().size() + b.bytes().size()),
                  static_cast<double>(c.bytes().size())};
  return {name,    setup.input, device.info().kind(), setup.size, cost.flops, "flop", "vendor",
          results, cost};
}

Workload square_workload(const std::string& name, ScalarType type) {
  const auto run = [=](const Setup& setup) {
    const Index n = setup.size;
    const double pace = setup.device.info().is_gpu && n >= 8192 ? sustained_pace : 1;
    return run_product(name, type, {"square", {n, n, n}, "NN"}, setup, pace);
  };
  return {.name = name,
          .inputs = {"random"},
          .variants = {"portable", "tiled", "strassen", "auto", "vendor"},
          .kokkos_variants = {"portable"},
          .cpu_size = type.complex ? 512 : 1024,
          .gpu_size = 4096,
          .bytes = [=](double n) { return product_bytes(type, n, n, n, true); },
          .run = run,
          .size_sweep = of_orders};
}

Workload suite_workload(const std::string& name, ScalarType type) {
  const auto bytes = [=](double size) {
    double most = 0;
    for (const SuiteCase& each : suite_cases(static_cast<Index>(size))) {
      const auto [m, n, k] = each.shape;
      most = std::max(most, product_bytes(type, static_cast<double>(m), static_cast<double>(n),
                                          static_cast<double>(k), false));
    }
    return most;
  };
  const auto inputs = [](Index size) {
    std::vector<std::string> names;
    for (const SuiteCase& each : suite_cases(size)) names.push_back(each.name());
    return names;
  };
  const auto run = [=](const Setup& setup) {
    constexpr double brisk = 0.3;
    const std::vector<SuiteCase> cases = suite_cases(setup.size);
    return run_product(name, type, *std::ranges::find(cases, setup.input, &SuiteCase::name), setup,
                       brisk);
  };
  return {.name = name,
          .inputs = {},
          .variants = {"auto", "best-route", "vendor"},
          .kokkos_variants = {},
          .cpu_size = 1024,
          .gpu_size = 4096,
          .bytes = bytes,
          .run = run,
          .by_default = false,
          .inputs_at = inputs};
}

}  // namespace

HostMatrix random_matrix(ScalarType type, Index rows, Index cols, Index seed) {
  constexpr Index stretch = Index{1} << 16;  // each has a generator, whatever the threads
  HostMatrix matrix(type, rows, cols);
  const Index entries = rows * cols;
#pragma omp parallel for schedule(static)
  for (Index first = 0; first < entries; first += stretch) {
    std::mt19937_64 random(first + seed);
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (Index e = first; e < std::min(first + stretch, entries); ++e) {
      matrix.set(e % rows, e / rows, {uniform(random), type.complex ? uniform(random) : 0});
    }
  }
  return matrix;
}

std::vector<Workload> gemm_workloads() {
  std::vector<Workload> workloads;
  for (const auto& [name, type] : product_types()) {
    workloads.push_back(square_workload(name, type));
    workloads.push_back(suite_workload(name + "-shapes", type));
  }
  return workloads;
}

}  // namespace lockstep::perf
