// The workloads that judge products by residues: their errors on hard inputs, and their speed.

#include "inspect/residues.hpp"

#include <cmath>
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
Comparison compare_residues(const std::string& name, Setup setup, Operands& operands,
                            const Check& check, double pace) {
  const Device& device = setup.device;
  auto& [a, b] = operands;
  HostMatrix c(a.type(), a.rows(), b.cols());
  DeviceProduct product{a.type(), c.rows(), c.cols(), a.cols()};
  const auto on_device = device.place(product, a, b, c);
  const inspect::ResidueReport found =
      inspect::examine_residues(device.processor(), product, {.algorithm = Algorithm::residues});

  if (a.type().single || !setup.peer || !setup.peer->prepare_emulation) {
    std::erase(setup.variants, "vendor-emulated");
  }
  std::function<void(const DeviceProduct&)> emulated;
  Workspace workspace;
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    if (variant == "vendor") {
      setup.peer->multiply(product);
      return {setup.peer->name};
    }
    if (variant == "vendor-emulated") {
      if (!emulated) emulated = setup.peer->prepare_emulation();
      emulated(product);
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

/// Whether a row is all NaN. It then becomes zero.
bool clear_nan_row(HostMatrix& c, Index row) {
  bool is_nan = true;
  for (Index j = 0; j < c.cols(); ++j) {
    is_nan = is_nan && std::isnan(c.get(row, j).real());
    c.set(row, j, 0);
  }
  return is_nan;
}

Workload speed_workload(const std::string& name, ScalarType type) {
  const auto run = [=](const Setup& setup) {
    const Index n = setup.size;
    const bool has_nan = setup.input == "nan";
    Operands operands =
        has_nan || setup.input == "random"
            ? Operands{random_matrix(type, n, n, 1), random_matrix(type, n, n, 2)}
            : hard_input(setup.input == "refused" ? "band-band" : setup.input, type, n);
    if (has_nan) clear_nan_row(operands.a, n / 2);
    const ProductCheck check(operands.a, operands.b);
    if (has_nan) operands.a.set(n / 2, n / 3, std::numeric_limits<double>::quiet_NaN());
    const auto judge = [&](HostMatrix& c) {
      const bool has_spread = !has_nan || clear_nan_row(c, n / 2);
      Verdict verdict = check(c, 0);
      verdict.add(0, has_spread);
      return verdict;
    };
    return compare_residues(name, setup, operands, judge,
                            setup.device.info().is_gpu ? sustained_pace : 1);
  };
  return {.name = name,
          .inputs = {"random", "covariance", "triangular-dense", "lu", "spectrum", "band",
                     "softmax", "softmax-sharp", "nan", "refused"},
          .variants = {"tiled", "residues-plain", "residues-strassen", "auto", "vendor",
                       "vendor-emulated"},
          .kokkos_variants = {},
          .cpu_size = 256,
          .gpu_size = 4096,
          .bytes = [=](double n) { return product_bytes(type, n, n, n, true); },
          .run = run,
          .by_default = false,
          .gpu_variants = {"vendor-emulated"}};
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
