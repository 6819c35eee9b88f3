#pragma once

#include <cstddef>
#include <exception>
#include <memory>

#include <lockstep/core/detail/workspace_lease.hpp>
#include <lockstep/dense/detail/contract/backend.hpp>
#include <lockstep/dense/gemm_options.hpp>

namespace lockstep::detail {

/// Everything that a dense algorithm computes with. It is cheap to copy and change.
template <class T>
struct Context {
  Context(const Backend<T>& kernels, const Queue& stream, const Allocator& memory,
          const GemmOptions& wishes = {})
      : backend(&kernels), queue(stream), allocator(memory), options(wishes) {
    if (options.threads > 0 && is_on_host()) queue.threads = options.threads;
  }

  [[nodiscard]] bool is_on_host() const { return queue.kind == Queue::Kind::host; }

  const Backend<T>* backend;
  Queue queue;  ///< with the threads that the options name
  Allocator allocator;
  GemmOptions options;                ///< with the caller's workspace for products
  std::shared_ptr<const void> owner;  ///< of the back end, unless that is permanent

  // The rest is for the solvers.
  std::byte* scratch = nullptr;            ///< of their leaf kernels; a SolverContext provides it
  Workspace* scratch_workspace = nullptr;  ///< where it does so; null borrows from the library
  bool is_concurrent = false;              ///< other tasks are at work on the same processor
  /// For a caller that cannot fail: finishes a product that has thrown.
  void (*rescue)(const Product<T>& product, const std::exception& failure) = nullptr;
  /// Likewise: learns why a factorisation cannot be offloaded, which the CPU then does.
  void (*without_gpu)(const std::exception& failure) = nullptr;
};

}  // namespace lockstep::detail
