#pragma once

// Runs a routine that is made of many products.

#include <cstdlib>
#include <string>

#include <lockstep/dense/detail/contract/registry.hpp>

#include "blas/messages.hpp"
#include "blas/process.hpp"
#include "blas/products.hpp"
#include "blas/refusal.hpp"
#include "core/formatted.hpp"
#include "core/heap.hpp"
#include "core/stopwatch.hpp"

namespace lockstep::detail::blas {

/// Calls work(context), and logs it.
template <class T, class Work>
void run(const Routine& routine, Index m, Index n, const Work& work) {
  const Stopwatch watch;
  const bool logs = settings().logs;
  const Queue queue{.kind = Queue::Kind::host, .threads = allowed_threads()};
  try {
    const ThreadMemory memory;
    Context<T> context = tuned_context<T>(queue, heap, allowed_options());
    context.options.workspace = &memory->products;
    context.scratch_workspace = &memory->solvers;
    context.rescue = [](const Product<T>& product, const std::exception& failure) {
      finish(product, failure);
    };
    context.without_gpu = [](const std::exception& failure) { give_up_gpu(failure, true); };
    work(context);
  } catch (const std::exception& failure) {
    say(std::string(routine.name) +
        " cannot go on, and has no way to return that: " + failure.what());
    std::abort();
  }
  if (!logs) return;
  log(formatted("{} m={} n={}", routine.name, m, n), queue.threads, watch.seconds());
}

}  // namespace lockstep::detail::blas
