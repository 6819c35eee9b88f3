#pragma once

#include <optional>

#include "dense/lu/solver.hpp"

namespace lockstep::detail::lu {

/// Factors a host matrix on the GPU, as a whole. Nothing if the options do not ask for that, if it
/// does not pay, or if the matrix does not fit: a Solver then offloads its larger products.
template <class T>
std::optional<Faults> factor_on_card(const Tools<T>& host, const Matrix<T>& a, int* pivots);

}  // namespace lockstep::detail::lu
