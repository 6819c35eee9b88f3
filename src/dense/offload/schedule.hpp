#pragma once

// A product as three lists: tiles to load, products of tiles, and tiles to store. Each list is
// worked off in order, and each item says how far the others must be.

#include <vector>

#include <lockstep/dense/gemm_options.hpp>

#include "dense/offload/box.hpp"

namespace lockstep::detail::offload {

/// How many items of each list are done.
struct Progress {
  Index loads = 0;
  Index steps = 0;
  Index stores = 0;

  [[nodiscard]] bool covers(const Progress& needed) const {
    return loads >= needed.loads && steps >= needed.steps && stores >= needed.stores;
  }
};

/// A tile's image, at a place in the device's memory.
struct Slot {
  Index offset = 0;
  Strides strides = {};
};

struct Transfer {
  Box host;
  Index offset;  ///< of its slot
  Progress needs;
  Patch patch;  ///< of the whole matrix
};

struct Step {
  Shape shape;
  Slot a;
  Slot b;
  Slot c;
  bool is_first;  ///< for its tile of C
  Progress needs;
};

struct Schedule {
  std::vector<Transfer> loads;
  std::vector<Step> steps;
  std::vector<Transfer> stores;
  Index bytes = 0;  ///< of all slots
};

struct Job {
  Shape shape;
  Box a;
  Box b;
  Box c;
  bool reads_c;
};

/// To start a copy or a product, and learn of its end.
inline constexpr double item_seconds = 2.5e-5;

/// In seconds.
struct UnitCosts {
  double per_byte;
  double per_product;  ///< multiply-add
  double per_item;
};

/// The largest tiles that keep the pipeline busy and leave room for reuse in `memory` bytes.
Shape tile_for(const Job& job, Index memory);

/// The fastest that fits in `memory` bytes. Throws Error if there is none.
Schedule best_schedule(const Job& job, Shape tile, Index memory, const Offload& strategies,
                       const UnitCosts& costs);

double seconds_for(const Schedule& schedule, const UnitCosts& costs);

}  // namespace lockstep::detail::offload
