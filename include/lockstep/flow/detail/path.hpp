#pragma once

// A path is a small number that stands for the arms that an element takes.

#include <cstdint>

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail {

inline constexpr int path_bits = 6;
inline constexpr int path_count = 1 << path_bits;

/// Lists the positions from `first` to `last`, sorted stably by their paths, which begin at
/// paths[0].
void sort_stretch(const std::uint8_t* paths, Index first, Index last, Index* positions);

}  // namespace lockstep::detail
