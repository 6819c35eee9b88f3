#pragma once

#include <doctest/doctest.h>

#include <optional>
#include <vector>

#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "dense/residues/driver.hpp"
#include "support/environment.hpp"
#include "support/problems.hpp"

namespace lockstep::test {

namespace residues = detail::residues;
using residues::Obstacle;

template <class T>
const detail::Backend<detail::EngineScalarOf<T>>& native_engine() {
  return detail::best_backend<detail::EngineScalarOf<T>>(device().processor().queue());
}

/// Among GPUs, only Hopper has an engine for residues.
inline bool has_residues() { return native_engine<double>().residue_engine != nullptr; }

/// Calls work(call) on a copy of the problem's buffer on the device, and returns that copy.
template <class T, class Work>
std::vector<T> on_device_copy(const Problem<T>& problem, const Work& work) {
  std::vector<T> buffer = problem.buffer;
  in_device_memory(buffer, [&](void* copy) { work(problem.call_at(copy)); });
  return buffer;
}

template <class T>
struct Solution {
  std::vector<T> buffer;
  residues::Outcome outcome;
};

struct Wishes {
  std::optional<int> depth = {};
  std::size_t most_bytes = 0;
  Accuracy accuracy = Accuracy::entrywise;
  detail::Allocator allocator = device().processor().allocator();
};

/// A workspace of its own has exactly the size that the plan asks for, so sanitizers can guard it.
template <class T>
Solution<T> solve_by_residues(const Problem<T>& problem, const Wishes& wishes = {}) {
  Workspace workspace;
  const GemmOptions options{.algorithm = Algorithm::residues,
                            .accuracy = wishes.accuracy,
                            .workspace = &workspace,
                            .residue_workspace = wishes.most_bytes};
  Solution<T> solution;
  solution.buffer = on_device_copy(problem, [&](const auto& call) {
    solution.outcome = residues::multiply(
        {native_engine<T>(), device().processor().queue(), wishes.allocator, options},
        detail::product_of(call, options), {0, wishes.depth});
  });
  if (wishes.most_bytes > 0) CHECK(workspace.bytes() <= wishes.most_bytes);
  return solution;
}

}  // namespace lockstep::test
