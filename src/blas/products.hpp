#pragma once

// A caller of the BLAS cannot be told of a failure, so each way to multiply falls back on the next:
// the GPU, the CPU's engine, and plain loops that need no memory.

#include <exception>

#include <lockstep/dense/detail/level3/gemm_call.hpp>

namespace lockstep::detail::blas {

struct ExecutionInfo {
  GemmInfo info;
  int threads = 1;  ///< that the engine was allowed
};

template <class T>
ExecutionInfo multiply(const Product<T>& product, GemmOptions options);

/// Computes what a product on the CPU's engine, or an offloaded one, has left undone when it threw.
template <class T>
ExecutionInfo finish(const Product<T>& product, const std::exception& failure);

/// Says once why the GPU is not used. Aborts if the failure has spoilt entries that are still
/// needed.
void give_up_gpu(const std::exception& failure, bool needs_old_entries);

}  // namespace lockstep::detail::blas
