#pragma once

// Systems whose A is not square.

#include "devices/device.hpp"
#include "solvers/residual.hpp"

namespace lockstep::perf {

/// Of memory, on the host and again on a GPU.
double least_squares_bytes(ScalarType type, double rows, double cols, double sides);

/// The X that fits best, or of many the shortest. Throws SingularMatrix.
HostMatrix solve_least_squares(const Device& device, const HostMatrix& a, const HostMatrix& b,
                               double& seconds);

/// In Euclidean norms. For a tall A, `relative` is ||A^H (A x - b)|| over ||A|| (||A|| ||x|| +
/// ||b||).
Residual least_squares_residual(const HostMatrix& a, const HostMatrix& x, const HostMatrix& b,
                                Index column);

}  // namespace lockstep::perf
