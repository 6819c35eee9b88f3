#pragma once

// A batch on the threads of a CPU's execution space, for code that has no Kokkos.

#include <functional>

#include <lockstep/dense/detail/contract/batch.hpp>
#include <lockstep/dense/detail/contract/context.hpp>

namespace lockstep::detail::batched {

/// Calls task(i) for each i below `count`, side by side, and waits for all.
using ForEachTask = std::function<void(Index count, const std::function<void(Index)>& task)>;

/// Calls work(worker, first, end) for runs of the `count` items, on whichever worker is free. It
/// throws what any of the calls threw.
void share_out(const ForEachTask& threads, Index workers, Index count,
               const std::function<void(Index worker, Index first, Index end)>& work);

/// How many should take a matrix each, of about so many multiply-adds. It is 1 if all threads had
/// better work on one matrix at a time.
Index count_workers(const Queue& queue, Index matrices, double products);

/// For a worker among `workers`.
template <class T>
Context<T> context_of_worker(Context<T> context, Index workers) {
  if (workers > 1) context.queue.threads = 1;
  return context;
}

/// Whether packing the operands pays, as `gemm` does.
inline bool is_worth_packing(const Extents& extents) {
  constexpr Index side = 128;
  return extents.k > 0 && extents.m * extents.n > side * side * side / extents.k;
}

/// The first product of a batch, by the kernel that suits it.
template <class T>
void multiply_one(const Context<T>& context, const Batch<T>& batch);

}  // namespace lockstep::detail::batched
