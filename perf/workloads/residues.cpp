// The workloads that judge products by residues: their errors on hard inputs, and their speed.

#include "inspect/residues.hpp"

#include <limits>

#include "workloads/exact_product.hpp"
#include "workloads/gemm.hpp"
#include "workloads/hard_inputs.hpp"
#include "workloads/product_check.hpp"
#include "workloads/time_variants.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {
namespace {

template <class Check>
Comparison compare_residues(const std::string& name, const Setup& setup, Operands& operands,
                            const Check& check, double pace) {
  const Device& device = setup.device;
  auto& [a, b] = operands;
  HostMatrix c(a.type(), a.rows(), b.cols());
  DeviceProduct product{a.type(), c.rows(), c.cols(), a.cols()};
  const auto on_device = device.place(product, a, b, c);
  const inspect::ResidueReport found =
      inspect::examine_residues(device.processor(), product, {.algorithm = Algorithm::residues});

  Workspace workspace;
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    if (variant == "vendor") {
      setup.peer->multiply(product);
      return {setup.peer->name};
    }
    const bool fixes_depth = variant.starts_with("residues-");
    const int depth = variant == "residues-strassen" ? 1 : 0;
    const GemmOptions options{
        .algorithm = fixes_depth ? Algorithm::residues : algorithms().at(variant),
        .workspace = &workspace};
    const std::string_view engine =
        fixes_depth && found.is_accepted
            ? inspect::multiply_by_residues(device.processor(), product, depth, workspace)
            : device.multiply(product, options).engine;
    return {engine, 0, engine == found.engine ? found.moduli : 0};
  };
  const auto results =
      time_variants(setup, c, product.c, run, [&](const ExecutionInfo&) { return check(c); }, pace);
  return {name,     setup.input, device.info().kind(), setup.size, product.flops(), "flop",
          "vendor", results};
}

Workload accuracy_workload(const std::string& name, ScalarType type) {
  const auto run = [=](const Setup& setup) {
    constexpr double hasty = 0.02;
    Operands operands = hard_input(setup.input, type, setup.size);
    return compare_residues(name, setup, operands, ExactProduct(operands.a, operands.b), hasty);
  };
  constexpr double bytes_per_entry = 48;  // with the reference's copies
  return {.name = name,
          .inputs = hard_input_names(),
          .variants = {"tiled", "residues", "auto", "vendor"},
          .kokkos_variants = {},
          .cpu_size = 128,
          .gpu_size = 1024,
          .bytes = [](double n) { return bytes_per_entry * n * (3 * n + long_depth / 8.0); },
          .run = run,
          .by_default = false};
}

/// One subnormal entry makes the guard refuse, which shows what it costs.
Workload speed_workload(const std::string& name, ScalarType type) {
  const auto run = [=](const Setup& setup) {
    const Index n = setup.size;
    Operands operands{random_matrix(type, n, n, 1), random_matrix(type, n, n, 2)};
    if (setup.input == "refused") {
      operands.a.set(n / 2, n / 2,
                     type.single ? std::numeric_limits<float>::denorm_min()
                                 : std::numeric_limits<double>::denorm_min());
    }
    const ProductCheck check(operands.a, operands.b);
    const auto judge = [&](const HostMatrix& c) { return check(c, 0); };
    return compare_residues(name, setup, operands, judge,
                            setup.device.info().is_gpu ? sustained_pace : 1);
  };
  return {.name = name,
          .inputs = {"random", "refused"},
          .variants = {"tiled", "residues-plain", "residues-strassen", "auto", "vendor"},
          .kokkos_variants = {},
          .cpu_size = 256,
          .gpu_size = 4096,
          .bytes = [=](double n) { return product_bytes(type, n, n, n, true); },
          .run = run,
          .by_default = false};
}

}  // namespace

std::vector<Workload> residue_workloads() {
  std::vector<Workload> workloads;
  for (const auto& [name, type] : product_types()) {
    workloads.push_back(accuracy_workload(name + "-accuracy", type));
    workloads.push_back(speed_workload(name + "-residues", type));
  }
  return workloads;
}

}  // namespace lockstep::perf
