#pragma once

#include <doctest/doctest.h>

#include <optional>
#include <vector>

#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "cuda/engines.hpp"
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

/// Among GPUs, only NVIDIA's from sm_80 on have an engine for residues.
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
  std::size_t bytes = 0;  ///< of its workspace
};

struct Wishes {
  std::optional<int> depth = {};
  std::size_t most_bytes = 0;
  Accuracy accuracy = Accuracy::entrywise;
  detail::Allocator allocator = device().processor().allocator();
  bool by_warps = false;  ///< on a Hopper card, with the kernel of the others
};

template <class T>
auto backend_for([[maybe_unused]] const Wishes& wishes) {
  auto backend = native_engine<T>();
#if defined(LOCKSTEP_HAS_CUDA)
  namespace cuda = detail::gpu::cuda;
  if (wishes.by_warps && on_gpu()) {
    static const auto engine = cuda::make_residue_engine<detail::EngineScalarOf<T>>(
        device().processor().queue().device, cuda::IntegerProduct::by_warps);
    backend.residue_engine = engine.get();
  }
#endif
  return backend;
}

/// A workspace of its own has exactly the size that the plan asks for, so sanitizers can guard it.
template <class T>
Solution<T> solve_by_residues(const Problem<T>& problem, const Wishes& wishes = {}) {
  Workspace workspace;
  const GemmOptions options{.algorithm = Algorithm::residues,
                            .accuracy = wishes.accuracy,
                            .workspace = &workspace,
                            .residue_workspace = wishes.most_bytes};
  const auto backend = backend_for<T>(wishes);
  Solution<T> solution;
  solution.buffer = on_device_copy(problem, [&](const auto& call) {
    solution.outcome =
        residues::multiply({backend, device().processor().queue(), wishes.allocator, options},
                           detail::product_of(call, options),
                           {0, wishes.depth, residues::Request::waits_for_decision});
  });
  solution.bytes = workspace.bytes();
  if (wishes.most_bytes > 0) CHECK(solution.bytes <= wishes.most_bytes);
  return solution;
}

template <class T>
std::vector<T> solve_by_gemm(const Problem<T>& problem, const GemmOptions& options) {
  return on_device_copy(problem, [&](const auto& call) {
    const inspect::Processor& processor = device().processor();
    detail::run_gemm({native_engine<T>(), processor.queue(), processor.allocator(), options}, call);
  });
}

/// Of the tiles that can be left to the native engine.
inline Index tile_side() {
  return Index{1} << native_engine<double>().residue_engine->traits().tile_bits;
}

}  // namespace lockstep::test
