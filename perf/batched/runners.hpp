#pragma once

#include "batched/problem.hpp"

namespace lockstep::perf {

/// A problem in a device's memory.
struct BatchJob {
  BatchProblem problem;
  const double* inputs;
  double* output;

  [[nodiscard]] inspect::BatchProduct batch() const { return problem.on(inputs, output); }
};

/// Calls gemm_batched, and waits.
void multiply_with_kokkos(const BatchJob& job, bool on_gpu);

}  // namespace lockstep::perf
