#include "ranks/launch.hpp"

namespace lockstep::perf {

std::vector<Workload> distributed_workloads() {
  const auto workload = [](const char* name, std::vector<std::string> variants, double matrices,
                           Comparison (*run)(const Setup&)) {
    return Workload{.name = name,
                    .inputs = {"wide", "tall"},
                    .variants = std::move(variants),
                    .kokkos_variants = {},
                    .cpu_size = 2048,
                    .gpu_size = 16384,
                    .bytes = [=](double n) { return matrices * 8 * n * n; },
                    .run = run,
                    .by_default = false,
                    .spans_ranks = true};
  };
  return {workload("pdgemm", {"tiled", "strassen", "auto", "vendor"}, 14, run_distributed_product),
          workload("pdgetrf", {"tiled", "auto", "vendor"}, 2, run_distributed_factorisation)};
}

}  // namespace lockstep::perf
