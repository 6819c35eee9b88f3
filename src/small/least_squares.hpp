#pragma once

#include <lockstep/small/detail/batched/routines.hpp>

#include "dense/factor/lu.hpp"

namespace lockstep::detail::small {

/// `gels` for one large system on a CPU, with A laid out as solve_with_pivoting needs it. Returns
/// the status.
template <class T>
int solve_least_squares(const SolverContext<T>& context, Settings settings,
                        System<T, false> system);

}  // namespace lockstep::detail::small
