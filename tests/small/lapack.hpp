#pragma once

// The installed LAPACK, in double precision. Without one, the results are empty.

#include <optional>

#include "support/systems.hpp"

namespace lockstep::test::lapack {

bool is_installed();

std::optional<Exact> eigenvalues(const Exact& a);
std::optional<Exact> singular_values(const Exact& a);

/// R and the reflectors.
std::optional<Exact> geqrf(const Exact& a);

/// By gelsy. B has as many rows as A.
std::optional<Exact> shortest_fit(const Exact& a, const Exact& b, double tolerance);

}  // namespace lockstep::test::lapack
