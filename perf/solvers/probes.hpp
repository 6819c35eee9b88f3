#pragma once

// Checks a dense result by its product with a random vector, which takes a pass or two over it.

#include "inspect/routines.hpp"
#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// The relative error of what a routine has made of `before`: its A `after`, and its other result.
double probed_error(inspect::DenseRoutine routine, const HostMatrix& before,
                    const HostMatrix& after, const HostMatrix& result);

}  // namespace lockstep::perf
