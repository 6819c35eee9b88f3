#pragma once

// How a product's tiles fill a card: the splits that are worth offering, and what each demands.

#include <algorithm>
#include <cstddef>

#include <lockstep/dense/detail/cuda/tiling.hpp>
#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::detail::cuda {

struct Traffic {
  int entry_bytes;
  int products_per_entry;
  bool narrow;  ///< the operands are copied entry by entry
  int passes_over_c;
};

class Occupancy {
 public:
  Occupancy(const Tiling& tiling, int multiprocessors, Shape shape)
      : tiling_(tiling),
        multiprocessors_(multiprocessors),
        shape_(shape),
        tiles_(ceil_div(shape.m, tiling.rows) * ceil_div(shape.n, tiling.cols)),
        slabs_(ceil_div(shape.k, tiling.depth)) {}

  [[nodiscard]] Index tiles() const { return tiles_; }
  [[nodiscard]] Index part_depth(Index splits) const {
    return ceil_div(slabs_, splits) * tiling_.depth;
  }
  [[nodiscard]] std::size_t partial_sums(int splits) const {
    return splits > 1 ? shape_.m * shape_.n * splits : 0;
  }

  /// Visits 1, and the splits that give each multiprocessor a few whole blocks. No part is empty.
  template <class Visit>
  void for_each_split(const Visit& visit) const {
    constexpr Index fewest_slabs = 2;
    constexpr Index most_slabs = Index{1} << 30;  // the kernel counts them in an int
    Index last = ceil_div(slabs_, most_slabs);
    visit(static_cast<int>(last));
    if (slabs_ < 2 * fewest_slabs) return;
    const int full = tiling_.blocks_per_sm;
    for (const int blocks : {1, full / 2, full}) {
      const Index wanted =
          std::min(Index{blocks} * multiprocessors_ / tiles_, slabs_ / fewest_slabs);
      if (wanted <= last) continue;
      const Index splits = ceil_div(slabs_, ceil_div(slabs_, wanted));
      if (splits > last) visit(static_cast<int>(last = splits));
    }
  }

  [[nodiscard]] Demand demand(int splits, const Traffic& traffic, bool needs_sweep) const {
    const auto real = [](Index count) { return static_cast<double>(count); };
    const Index load = ceil_div(tiles_ * splits, multiprocessors_);
    const double waves = real(ceil_div(load, tiling_.blocks_per_sm));
    const double depth = real(part_depth(splits));
    const Index rows = std::min<Index>(shape_.m, tiling_.rows);
    const Index cols = std::min<Index>(shape_.n, tiling_.cols);
    const double products =
        real(load * tiling_.rows * tiling_.cols * traffic.products_per_entry) * depth;

    const double of_c = real(shape_.m * shape_.n);
    const double entries = real(shape_.m + shape_.n) * real(shape_.k) +
                           of_c * (traffic.passes_over_c + (splits > 1 ? 2 * splits : 0));
    constexpr double bytes_hidden_per_product = 10;  // of the card's, behind one multiprocessor's
    const double exposed = entries * traffic.entry_bytes - bytes_hidden_per_product * products;
    // Nothing hides a second kernel's pass over C, so it counts for more than a fitted byte.
    const double swept = needs_sweep ? 4 * of_c * traffic.entry_bytes : 0;
    return {.calls = needs_sweep ? 2.0 : 1.0,
            .meetings = splits > 1 ? 1.0 : 0.0,
            .tiles = waves,
            .steps = waves * depth,
            .products = products,
            .reads = real(load * (rows + cols)) * depth * (traffic.narrow ? 2 : 1),
            .writes = real(load * rows * cols * (splits > 1 ? 1 : traffic.passes_over_c)),
            .far_bytes = std::max(exposed, 0.0) + swept};
  }

 private:
  const Tiling& tiling_;
  int multiprocessors_;
  Shape shape_;
  Index tiles_;
  Index slabs_;
};

}  // namespace lockstep::detail::cuda
