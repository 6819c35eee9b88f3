#pragma once

#include "batched/problem.hpp"
#include "peers/solver_batch.hpp"

namespace lockstep::perf {

/// Few are round, and several lie just past the limit of a kernel.
inline constexpr Index batched_orders[] = {2,  3,  5,  8,  10,  13,  17,  20,  27,  32, 33,
                                           40, 53, 64, 77, 100, 128, 173, 256, 389, 512};

/// A problem in a device's memory.
struct BatchJob {
  BatchProblem problem;
  const double* inputs;
  double* output;

  [[nodiscard]] inspect::BatchProduct batch() const { return problem.on(inputs, output); }
};

/// Calls gemm_batched, and waits.
void multiply_with_kokkos(const BatchJob& job, bool on_gpu);

/// Calls the batch's routine, and waits.
void solve_with_kokkos(const SolverBatch& batch, bool on_gpu);

}  // namespace lockstep::perf
