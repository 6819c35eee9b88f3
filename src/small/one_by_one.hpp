#pragma once

// One system of a batch on a CPU, where lanes do not pay.

#include <cstddef>

#include <lockstep/small/detail/batched/routines.hpp>

#include "dense/factor/lu.hpp"

namespace lockstep::detail::small {

template <class T>
Index bytes_for_one(const Job<T>& job);

/// `bytes` are aligned, and as many as bytes_for_one says.
template <class T>
void run_one(const SolverContext<T>& context, const Job<T>& job, Index matrix, std::byte* bytes);

}  // namespace lockstep::detail::small
