#pragma once

#include <lockstep/dense/detail/lu/engine.hpp>

#include "runtime.hpp"

namespace lockstep::detail::gpu {

/// A thread for each task.
template <class T>
void run_pass(const Queue& queue, const lu::Pass<T>& pass);

/// LU by plain passes, which CUDA and HIP compile from one source. Panels get a stream of their
/// own.
template <class T>
class LuEngine : public lu::Engine<T> {
 public:
  explicit LuEngine(int device) : urgent_(new_stream(device, Priority::high)) {}

  void run(const Queue& queue, const lu::Pass<T>& pass) const override { run_pass<T>(queue, pass); }

  void fetch(const Queue& queue, void* to, const void* from, std::size_t bytes) const override {
    copy(queue, to, from, {bytes});
    wait(queue);
  }

  /// The short kernels of the first task take multiprocessors as the others' blocks leave them.
  void run_together(const lu::Lane& lane, Index count, const lu::Tasks& tasks) const override {
    order(lane.queue, urgent_);
    for (Index task = 1; task < count; ++task) tasks(lane, task);
    try {
      tasks({urgent_, allocator_of(urgent_)}, 0);
    } catch (...) {
      wait(urgent_);  // what it has begun uses the caller's memory
      throw;
    }
    order(urgent_, lane.queue);
  }

 private:
  Queue urgent_;
};

}  // namespace lockstep::detail::gpu
