#pragma once

// What the solvers check, in one process or in many. Each throws Error.

#include <span>

#include "dense/factor/lu.hpp"
#include "dense/level3/checks.hpp"

#include <lockstep/dense/cholesky_results.hpp>
#include <lockstep/dense/lu_results.hpp>

namespace lockstep::detail::lu {

/// That the pivots' type can number A's rows.
void check_order(const Checks& checks, const Footprint& a);

void check_system(const Checks& checks, const Footprint& a, const Footprint& b);
void check_pivots(const Checks& checks, const Footprint& a, const Footprint& pivots);

/// The values of all pivots of a square matrix.
void check_swaps(const Checks& checks, std::span<const int> pivots);

/// Throws SingularMatrix for the first fault.
void report(const Checks& checks, const Faults& faults, const char* with_zero = "is singular");

}  // namespace lockstep::detail::lu

namespace lockstep::detail::cholesky {

/// Throws NotPositiveDefinite for the first fault.
void report(const Checks& checks, const Faults& faults);

}  // namespace lockstep::detail::cholesky
