#pragma once

#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// How well one column x solves A x = b. All norms are maximum norms.
struct Residual {
  static constexpr double threshold = 16;  ///< HPL's usual one, for `scaled`

  double norm = 0;      ///< of A x - b
  double relative = 0;  ///< over ||A|| ||x|| + ||b||: the backward error
  double scaled = 0;    ///< that over n units of roundoff, as HPL has it
  double growth = 0;    ///< ||A|| ||x|| / ||b||, which the condition number is at least

  /// From the norms.
  static Residual of(long double of_residual, long double of_a, long double of_x, long double of_b,
                     Index order, ScalarType type);
};

/// By plain loops in long double, which share nothing with the solvers.
Residual residual_of(const HostMatrix& a, const HostMatrix& x, const HostMatrix& b,
                     Index column = 0);

}  // namespace lockstep::perf
