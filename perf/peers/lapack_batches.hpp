#pragma once

#include "peers/peer.hpp"
#include "support/shared_library.hpp"

namespace lockstep::perf {

/// A loop over a batch on so many threads, for each of LAPACK's routines that does the job.
std::vector<PreparedProduct> prepare_lapack_loops(const SharedLibrary& library,
                                                  const std::string& name, const SolverBatch& batch,
                                                  int threads);

}  // namespace lockstep::perf
