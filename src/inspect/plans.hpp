#pragma once

// The plans that gemm weighs, with a way to run each. All throw Error if the processor has no
// tuned back end.

#include <functional>
#include <string>
#include <vector>

#include <lockstep/dense/gemm_options.hpp>

#include "inspect/costs.hpp"

namespace lockstep::inspect {

struct Candidate {
  const char* engine;
  std::string method;  ///< such as "shared, 4 threads"
  int strassen_depth;
  double seconds;  ///< as predicted
  std::size_t workspace_bytes;

  // Of a standard product, or of Strassen's sub-products.
  const char* path;
  Costs built_in_costs;
  Demand demand;

  std::function<void()> start;  ///< does not wait; it refers to the processor and the workspace
};

/// Every route of each of the processor's engines, the first engine's first.
std::vector<Candidate> standard_candidates(const Processor& processor, const DeviceProduct& work,
                                           Workspace& workspace);

/// The first engine's best fusion at each depth up to `deepest`.
std::vector<Candidate> strassen_candidates(const Processor& processor, const DeviceProduct& work,
                                           int deepest, Workspace& workspace);

/// What gemm would do, unless it takes residues.
Candidate chosen_candidate(const Processor& processor, const DeviceProduct& work,
                           const GemmOptions& options);

/// Each engine's way to compute C = A + B, for m x n operands.
std::vector<Candidate> sum_candidates(const Processor& processor, const DeviceProduct& work);

}  // namespace lockstep::inspect
