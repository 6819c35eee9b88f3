#pragma once

// The plans that the library weighs, with a way to run each.

#include <functional>
#include <string>
#include <vector>

#include <lockstep/dense/detail/level3/planner.hpp>

#include "devices/device.hpp"

namespace lockstep::perf {

struct Candidate {
  const char* engine;
  detail::Path path;  ///< of a standard product, or of Strassen's sub-products; with built-in costs
  detail::Plan plan;
  std::size_t workspace_bytes;
  std::function<void()> start;  ///< does not wait; it refers to the device and the workspace
};

/// Every route of each of the device's engines, the first engine's first. Throws if it has none.
std::vector<Candidate> standard_candidates(const Device& device, const DeviceProduct& product,
                                           Workspace& workspace);

/// The first engine's best fusion at each depth up to `deepest`.
std::vector<Candidate> strassen_candidates(const Device& device, const DeviceProduct& product,
                                           int deepest, Workspace& workspace);

/// What gemm would do.
Candidate chosen_candidate(const Device& device, const DeviceProduct& product,
                           const GemmOptions& options, Workspace& workspace);

/// Each engine's way to compute C = A + B, for m x n operands.
std::vector<Candidate> sum_candidates(const Device& device, const DeviceProduct& product);

/// The median of a few runs, after one to warm up.
double measured_seconds(const Device& device, const Candidate& candidate);

/// Of the first engine's routes, the one that is fastest when they are all timed.
Candidate fastest_by_trial(const Device& device, const DeviceProduct& product,
                           Workspace& workspace);

}  // namespace lockstep::perf
