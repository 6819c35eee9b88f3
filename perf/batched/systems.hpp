#pragma once

// The systems that the tool gives to the batched solvers, and the check of their results. Both work
// on batches in the host's memory.

#include "peers/solver_batch.hpp"
#include "report/result.hpp"

namespace lockstep::perf {

/// The entries do not depend on the layout. A routine that solves with factors is given random
/// ones.
void fill_systems(const SolverBatch& batch);

/// Multiplies both sides of each system's equation by a vector, which involves every entry.
Verdict judge_systems(const SolverBatch& before, const SolverBatch& after);

}  // namespace lockstep::perf
