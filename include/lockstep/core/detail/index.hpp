#pragma once

#include <cstdint>

#include <lockstep/core/detail/macros.hpp>

namespace lockstep::detail {

using Index = std::int64_t;

LOCKSTEP_INLINE constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }
LOCKSTEP_INLINE constexpr Index round_up(Index a, Index b) { return ceil_div(a, b) * b; }

/// std::min, but callable on a GPU.
LOCKSTEP_INLINE constexpr Index lesser(Index a, Index b) { return a < b ? a : b; }

}  // namespace lockstep::detail
