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

/// That of a sort of all positions. The counters begin at zero.
struct SortMemory {
  Index size;
  std::uint8_t* paths;
  Index* totals;  ///< of each path
  Index* placed;  ///< how many of each path have room in `positions`
  Index* positions;
};

/// The two passes of that sort on a CPU, for paths below `kinds`. Threads may call each at once.
void count_stretch(const SortMemory& memory, int kinds, Index first, Index last);
void place_stretch(const SortMemory& memory, int kinds, Index first, Index last);

}  // namespace lockstep::detail
