#pragma once

#include <mutex>

#include <lockstep/dense/detail/contract/leaf_engine.hpp>

#include "runtime.hpp"

namespace lockstep::detail::gpu {

/// A thread for each task.
template <class T>
void run_pass(const Queue& queue, const Pass<T>& pass);

/// The solvers by plain passes, which CUDA and HIP compile from one source. Panels get a stream of
/// their own.
template <class T>
class PlainLeafEngine : public LeafEngine<T> {
 public:
  explicit PlainLeafEngine(int device) : device_(device) {}

  void run(const Queue& queue, const Pass<T>& pass) const override { run_pass<T>(queue, pass); }

  void fetch(const Queue& queue, void* to, const void* from, std::size_t bytes) const override {
    copy(queue, to, from, {bytes});
    wait(queue);
  }

  /// The short kernels of the first task take multiprocessors as the others' blocks leave them.
  void run_together(const Context<T>& context, Index count, const Tasks<T>& tasks) const override {
    std::call_once(has_stream_, [this] { urgent_ = new_stream(device_, Priority::high); });
    Context<T> first = context;
    first.queue = urgent_;
    first.allocator = allocator_of(urgent_);
    first.options.workspace = nullptr;

    order(context.queue, urgent_);
    for (Index task = 1; task < count; ++task) tasks(context, task);
    try {
      tasks(first, 0);
    } catch (...) {
      wait(urgent_);  // what it has begun uses the caller's memory
      throw;
    }
    order(urgent_, context.queue);
  }

 private:
  int device_;
  mutable std::once_flag has_stream_;  ///< a program that factors nothing makes none
  mutable Queue urgent_;
};

}  // namespace lockstep::detail::gpu
