#pragma once

#include <cstddef>

#include <lockstep/small/detail/batched/routines.hpp>

namespace lockstep::detail::small {

/// Runs the systems from `first` up to `end`, one in each lane of a vector. `memory` is aligned,
/// and has a vector for each number and each int of the packing. Defined by in_lanes.cpp, which is
/// compiled once for each instruction set.
template <class T, int VectorBytes>
void run_in_lanes(const Job<T>& job, const Packing& packing, Index first, Index end,
                  std::byte* memory);

}  // namespace lockstep::detail::small
