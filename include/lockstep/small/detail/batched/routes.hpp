#pragma once

// The ways to run a job that need no Kokkos kernel. The library holds them.

#include <lockstep/dense/detail/batched/on_cpu.hpp>
#include <lockstep/dense/detail/batched/staging.hpp>
#include <lockstep/small/detail/batched/job.hpp>

namespace lockstep::detail::small {

template <class T>
void run_on_cpu(const Context<T>& context, const Job<T>& job, const batched::ForEachTask& threads);

/// A GPU's thread has 255 registers of 4 bytes.
template <class T>
inline constexpr int most_in_registers = sizeof(T) <= 8 ? 8 : 6;

enum class Route {
  registers,    ///< LU by a thread, up to most_in_registers
  packed,       ///< the kernels of kernels.hpp
  blocked,      ///< the back end's
  checkpoints,  ///< checkpoints.hpp
  large_eigen,  ///< divide and conquer
  one_by_one,   ///< the LU of large matrices
};

template <class T>
Route route_on_gpu(const Context<T>& context, const Job<T>& job);

template <class T>
void run_blocked(const Context<T>& context, const Job<T>& job);

/// Leaves the pivots one after another, and sets no status. It waits for the queue.
template <class T>
void factor_one_by_one(const Context<T>& context, const Job<T>& job, int* pivots);

}  // namespace lockstep::detail::small
