#pragma once

// Workloads that are a whole loop of a simulation code. Each is there twice: `plain` is an ordinary
// Kokkos kernel, and the other variants run its port to Lockstep's statements.

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include <lockstep/flow/for_each.hpp>

#include "classics/benchmark.hpp"

namespace lockstep::perf {

/// Calls run(strategy) with the strategy of a variant.
template <class Run>
void with_strategy(const std::string& variant, const Run& run) {
  if (variant == "branching") run(branching);
  if (variant == "skipping") run(skipping);
  if (variant == "wide") run(wide);
  if (variant == "auto") run(autotuned);
}

inline std::string label_of(const std::string& workload, const Setup& setup) {
  return workload + " " + setup.input + " " + setup.device.info().kind() + " " +
         std::to_string(setup.size);
}

/// A box whose last index is the fastest, in tiles of whole rows on a CPU.
template <unsigned Rank, class Space>
auto rows_of(const Space& space, Kokkos::Array<Index, Rank> begin, Kokkos::Array<Index, Rank> end) {
  Kokkos::Array<Index, Rank> tile;
  for (unsigned d = 0; d < Rank; ++d) tile[d] = 1;
  tile[Rank - 2] = 4;
  tile[Rank - 1] = runs_on_host<Space> ? end[Rank - 1] - begin[Rank - 1] : 32;
  using Order = Kokkos::Rank<Rank, Kokkos::Iterate::Right, Kokkos::Iterate::Right>;
  return Kokkos::MDRangePolicy<Space, Order, Kokkos::IndexType<int>>(space, begin, end, tile);
}

inline const std::vector<std::string> ported_variants{"plain", "branching", "skipping", "wide",
                                                      "auto"};

/// From -1 to 1: smooth waves that a front cuts through, or with `shuffled` noise.
inline double field_at(bool is_shuffled, int variable, Index place, double x, double y, double z) {
  if (is_shuffled) return random_signed(variable, place);
  constexpr double turn = 2 * std::numbers::pi;
  const double phase = 1.7 * variable;
  const double front = std::sin(turn * (x + 0.3 * y) + 2 * z) > 0.6 ? 0.3 : -0.1;
  return front + 0.4 * std::sin(turn * (2 * x - y + z) + phase) +
         0.3 * std::cos(turn * (x + 3 * y - 2 * z) - 2 * phase);
}

}  // namespace lockstep::perf
