#pragma once

// The parts of the batched solvers that are compiled once for each instruction set.

#include <cstddef>

#include <lockstep/dense/detail/contract/context.hpp>
#include <lockstep/small/detail/batched/routines.hpp>
#include <lockstep/small/detail/large_eigen/slice.hpp>

#include "cpu/processor.hpp"

namespace lockstep::detail::small {

/// Runs the systems from `first` up to `end`, one in each lane of a vector. `memory` is aligned,
/// and has a vector for each number and each int of the packing.
template <class T, int VectorBytes>
void run_in_lanes(const Job<T>& job, const Packing& packing, Index first, Index end,
                  std::byte* memory);

/// For a slice of one matrix.
template <class T, int VectorBytes>
void solve_large_eigenproblem(const Context<T>& context, const EigenSlice<T>& slice,
                              bool wants_vectors);

/// `gels`, which returns the status. A's columns must lie whole vectors apart, with room for one
/// more.
template <class T, int VectorBytes>
int solve_with_pivoting(const Settings& settings, const System<T, false>& given);

/// Returns work.operator()<VectorBytes>(), for the vectors of the back end.
template <class T, class Work>
auto with_vectors_of(const Context<T>& context, const Work& work) {
  if constexpr (cpu::has_wider_vectors) {
    if (context.backend->batch.vector_bytes == 64) return work.template operator()<64>();
    if (context.backend->batch.vector_bytes == 32) return work.template operator()<32>();
  }
  return work.template operator()<16>();
}

}  // namespace lockstep::detail::small
