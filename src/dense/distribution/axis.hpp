#pragma once

#include <algorithm>

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail {

/// The rows or the columns of a matrix, dealt out in blocks over those of a grid of ranks.
struct Axis {
  Index extent;
  Index block;
  int parts;
  int source = 0;       ///< the part that holds the first block
  int own = 0;          ///< the part that this rank belongs to
  int rank_stride = 1;  ///< between neighbouring parts

  [[nodiscard]] int owner(Index index) const {
    return static_cast<int>((index / block + source) % parts);
  }

  /// How many of a part's indices lie below `index`. For one of its own, that is its local index.
  [[nodiscard]] Index count_below(Index index, int part) const {
    const Index cycle = block * parts;
    return index / cycle * block + std::clamp<Index>(index % cycle - turn(part) * block, 0, block);
  }
  [[nodiscard]] Index count_below(Index index) const { return count_below(index, own); }

  [[nodiscard]] Index count(int part) const { return count_below(extent, part); }
  [[nodiscard]] Index count() const { return count(own); }
  [[nodiscard]] Index largest_count() const { return count(source); }

  [[nodiscard]] Index global(Index local, int part) const {
    return (local / block * parts + turn(part)) * block + local % block;
  }
  [[nodiscard]] Index global(Index local) const { return global(local, own); }

  /// When a part is dealt to, within a cycle.
  [[nodiscard]] int turn(int part) const { return (part - source + parts) % parts; }
};

}  // namespace lockstep::detail
