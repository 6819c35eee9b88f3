#pragma once

#include "peers/peer.hpp"

namespace lockstep::perf {

/// The batched solvers of cuBLAS, cuSOLVER and cuSPARSE, as far as those are installed.
std::vector<PreparedProduct> prepare_cuda_batches(const SolverBatch& batch);

}  // namespace lockstep::perf
