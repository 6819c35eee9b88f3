#pragma once

// The contestants that need Kokkos or a GPU. Each waits for its work.

#include <functional>

#include "batched/problem.hpp"

namespace lockstep::perf {

/// A problem in a device's memory.
struct BatchJob {
  BatchProblem problem;
  const double* inputs;
  double* output;

  [[nodiscard]] detail::batched::Batch<double> batch() const { return problem.on(inputs, output); }
};

/// Calls gemm_batched, and returns the name of its kernel.
const char* multiply_with_kokkos(const BatchJob& job, bool on_gpu);

struct BatchRunners {
  std::function<void(const BatchJob&)> copy;
  std::function<const char*(const BatchJob&)> without_kokkos;  ///< for a GPU that Kokkos lacks
};

BatchRunners gpu_batch_runners();

}  // namespace lockstep::perf
