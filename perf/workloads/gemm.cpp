#include "workloads/gemm.hpp"

#include <array>
#include <cmath>
#include <random>

#include "workloads/product_check.hpp"
#include "workloads/race.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {
namespace {

HostMatrix random_matrix(ScalarType type, Index n, Index seed) {
  HostMatrix matrix(type, n, n);
#pragma omp parallel for schedule(static)
  for (Index j = 0; j < n; ++j) {
    std::mt19937_64 random(seed * n + j);
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (Index i = 0; i < n; ++i) {
      matrix.set(i, j, {uniform(random), type.complex ? uniform(random) : 0});
    }
  }
  return matrix;
}

Contest run_product(const std::string& name, ScalarType type, const Trial& trial) {
  const Index n = trial.size;
  const Device& device = trial.device;
  HostMatrix a = random_matrix(type, n, 1);
  HostMatrix b = random_matrix(type, n, 2);
  HostMatrix c(type, n, n);
  const ProductCheck check(a, b);
  const auto on_device = std::array{device.copy_of(a), device.copy_of(b), device.mirror(c)};
  const DeviceProduct product{
      type, n, n, n, on_device[0].get(), on_device[1].get(), on_device[2].get()};

  Workspace workspace;
  const auto run = [&](const std::string& variant) -> Means {
    if (variant == "vendor" && trial.peer) {
      trial.peer->multiply(product);
      return {trial.peer->name};
    }
    const GemmInfo info =
        device.multiply(product, {.algorithm = algorithms().at(variant), .workspace = &workspace});
    return {info.engine, info.strassen_depth};
  };
  const auto judge = [&](const Means& means) { return check(c, means.strassen_depth); };

  // Strassen is credited with the flops of the standard product, so that rates compare as times do.
  const double flops = (type.complex ? 8 : 2) * std::pow(static_cast<double>(n), 3);
  return {name,
          trial.input,
          device.info().kind(),
          n,
          flops,
          "flop",
          "vendor",
          race(trial, c, product.c, run, judge)};
}

Workload product_workload(const std::string& name, ScalarType type) {
  return {.name = name,
          .inputs = {"random"},
          .variants = {"portable", "tiled", "strassen", "auto", "vendor"},
          .kokkos_variants = {"portable"},
          .cpu_size = type.complex ? 512 : 1024,
          .gpu_size = 4096,
          .bytes = [=](double n) { return product_bytes(type, n, n, n, true); },
          .run = [=](const Trial& trial) { return run_product(name, type, trial); }};
}

}  // namespace

std::vector<Workload> gemm_workloads() {
  return {product_workload("sgemm", {.single = true}), product_workload("dgemm", {}),
          product_workload("cgemm", {.single = true, .complex = true}),
          product_workload("zgemm", {.complex = true})};
}

}  // namespace lockstep::perf
