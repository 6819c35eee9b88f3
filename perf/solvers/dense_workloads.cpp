// syrk, Cholesky and QR against the vendor's.

#include <algorithm>
#include <cmath>
#include <string>

#include "solvers/probes.hpp"
#include "workloads/gemm.hpp"
#include "workloads/time_variants.hpp"
#include "workloads/vendors.hpp"

namespace lockstep::perf {
namespace {

using inspect::DenseRoutine;

/// `physical` is the covariance of a Gaussian process at random points of the unit square.
HostMatrix definite_matrix(Index n, const std::string& input) {
  HostMatrix a = random_matrix({}, n, n, 1);
  const HostMatrix points = random_matrix({.complex = true}, n, 1, 2);
  const bool is_covariance = input == "physical";
#pragma omp parallel for schedule(static, 16)
  for (Index j = 0; j < n; ++j) {
    for (Index i = j; is_covariance && i < n; ++i) {
      a.set(i, j, std::exp(-2.5 * std::sqrt(std::norm(points.get(i, 0) - points.get(j, 0)))));
    }
    a.set(j, j, is_covariance ? 1.001 : 2 * std::sqrt(static_cast<double>(n)) + 1);
  }
  return a;
}

/// An input such as "32-1e5" gives the columns and about the condition number. A reflection mixes
/// the graded columns, which could otherwise be scaled back.
HostMatrix tall_matrix(Index entries, const std::string& input) {
  const Index cols = std::stol(input);
  const double condition = std::stod(input.substr(input.find('-') + 1));
  HostMatrix a = random_matrix({}, std::max(entries / cols, 2 * cols), cols, 1);
  std::vector<double> scales(cols);
  for (Index j = 0; j < cols; ++j) {
    scales[j] = std::pow(condition, -static_cast<double>(j) / static_cast<double>(cols - 1));
  }
#pragma omp parallel for
  for (Index i = 0; i < a.rows(); ++i) {
    double mean = 0;
    for (Index j = 0; j < cols; ++j) {
      mean += scales[j] * a.get(i, j).real() / static_cast<double>(cols);
    }
    for (Index j = 0; j < cols; ++j) a.set(i, j, scales[j] * a.get(i, j) - 2 * mean);
  }
  return a;
}

/// As LAPACK counts them, so that rates compare as times do.
double flops_of(DenseRoutine routine, double m, double n) {
  if (routine == DenseRoutine::syrk) return m * m * n;
  if (routine == DenseRoutine::potrf) return n * n * n / 3;
  return (routine == DenseRoutine::geqrf ? 2 : 4) * n * n * (m - n / 3);
}

Comparison run_dense(const std::string& name, DenseRoutine routine, Setup setup) {
  const auto lacks_it = [](const Peer& library) { return !library.run_dense; };
  const Setup widened = with_able_rivals(setup, lacks_it);
  const Device& device = setup.device;
  HostMatrix before = routine == DenseRoutine::potrf ? definite_matrix(setup.size, setup.input)
                      : routine == DenseRoutine::orthonormalize
                          ? tall_matrix(setup.size, setup.input)
                          : random_matrix({}, setup.size, setup.size, 1);
  const bool is_in_place = routine != DenseRoutine::syrk;
  const bool has_square = !is_in_place || routine == DenseRoutine::orthonormalize;
  HostMatrix after({}, is_in_place ? before.rows() : 0, before.cols());
  HostMatrix result({}, before.cols(), has_square ? before.cols() : 1);
  const auto original = device.copy_of(before);
  const auto of_a = is_in_place ? device.mirror(after) : original;
  const auto of_result = device.mirror(result);
  const inspect::DenseCall call{routine, before.rows(), before.cols(),
                                static_cast<double*>(of_a.get()),
                                static_cast<double*>(of_result.get())};

  Workspace workspace;
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    if (const Peer* const library = library_for(setup, variant)) {
      library->run_dense(call);
      return {is_in_place ? library->solver_name : library->name};
    }
    inspect::run(device.processor(), call,
                 {.algorithm = algorithms().at(variant), .workspace = &workspace});
    device.wait();
    return {inspect::engine_name(device.processor(), {})};
  };
  const auto check = [&](const ExecutionInfo& /*execution*/) {
    if (is_in_place) device.download(after, of_a.get());
    device.download(result, of_result.get());
    const double error = probed_error(routine, before, after, result);
    return Verdict{
        error, error < 16 * ScalarType{}.unit_roundoff() * static_cast<double>(before.cols() + 16)};
  };
  std::vector<Result> results = time_variants(
      widened,
      {.before_turn =
           [&](const std::string& /*variant*/) { spoil(device, result, of_result.get()); },
       .before_run = [&] { device.copy(of_a.get(), original.get(), after.bytes().size()); },
       .run = run,
       .check = check});
  keep_best_vendor(results, setup.variants.size());

  const double flops =
      flops_of(routine, static_cast<double>(before.rows()), static_cast<double>(before.cols()));
  const auto bytes = static_cast<double>(before.bytes().size());
  return {name,   setup.input, device.info().kind(), setup.size,           flops,
          "flop", "vendor",    std::move(results),   {flops, bytes, bytes}};
}

}  // namespace

std::vector<Workload> dense_workloads() {
  const auto workload = [](const std::string& name, DenseRoutine routine,
                           const std::vector<std::string>& inputs) {
    const bool is_tall = routine == DenseRoutine::orthonormalize;
    return Workload{.name = name,
                    .inputs = inputs,
                    .variants = {"tiled", "auto", "vendor"},
                    .kokkos_variants = {},
                    .cpu_size = is_tall ? 1 << 22 : 1024,
                    .gpu_size = is_tall ? 1 << 27 : 8192,
                    .bytes =
                        [=](double size) {
                          return 3.5 * sizeof(double) * (is_tall ? size + 1e6 : size * size);
                        },
                    .run = [=](const Setup& setup) { return run_dense(name, routine, setup); },
                    .by_default = false,
                    .size_sweep = is_tall ? of_elements : of_orders,
                    .most_size = is_tall ? Index{1} << 31 : Index{1} << 20};
  };
  return {workload("dsyrk", DenseRoutine::syrk, {"random"}),
          workload("dpotrf", DenseRoutine::potrf, {"random", "physical"}),
          workload("dgeqrf", DenseRoutine::geqrf, {"random"}),
          workload("tall-qr", DenseRoutine::orthonormalize,
                   {"32-1", "32-1e5", "32-1e15", "128-1", "128-1e5", "128-1e15", "512-1", "512-1e5",
                    "512-1e15"})};
}

}  // namespace lockstep::perf
