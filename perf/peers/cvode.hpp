#pragma once

// SUNDIALS's CVODE, version 6 or 7: BDF with its dense solver, one cell at a time on each thread.

#include <functional>
#include <span>
#include <string>

#include "support/types.hpp"

namespace lockstep::perf {

/// An autonomous system on the host.
struct HostSystem {
  int unknowns;
  int threads;
  std::function<void(Index cell, const double* y, double* dydt)> rates;
  std::function<void(Index cell, const double* y, double* by_rows)>
      jacobian;  ///< or else by differences
};

/// Such as "CVODE 6.4.1", or empty if it is not installed.
std::string cvode_name();

/// Advances the `cells`, whose unknowns follow each other in `y`. One that fails becomes NaN.
void run_cvode(const HostSystem& system, std::span<const Index> cells, std::span<double> y,
               double interval, double relative, double absolute);

}  // namespace lockstep::perf
