#pragma once

#include <optional>

#include "dense/factor/lu.hpp"

namespace lockstep::detail::lu {

/// Factors a host matrix on the GPU, as a whole. Nothing if the options do not ask for that, if it
/// does not pay, or if the matrix does not fit: factor() then offloads its larger products.
template <class T>
std::optional<Faults> factor_on_card(const Context<T>& host, const Matrix<T>& a, int* pivots);

}  // namespace lockstep::detail::lu
