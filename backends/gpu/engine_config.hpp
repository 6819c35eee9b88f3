#pragma once

// What backends/cuda and backends/hip each make of a card.

#include <cstddef>
#include <vector>

#include <lockstep/dense/detail/gpu/tile_kernel.hpp>

#include "costs.hpp"

namespace lockstep::detail::gpu {

struct Card {
  int multiprocessors;
  std::size_t shared_bytes;        ///< that one block may have
  bool overlaps_launches = false;  ///< see Grid::overlaps_previous
};

/// An engine, as a table of kernels.
struct EngineConfig {
  const char* name;
  Card card;
  std::vector<TileKernels> kernels;
  UsualCosts costs;
  bool needs_self_test = false;
};

}  // namespace lockstep::detail::gpu
