#pragma once

// How a product's tiles fill a card: the splits that are worth offering, and what each demands.

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <lockstep/dense/detail/contract/engine.hpp>
#include <lockstep/dense/detail/gpu/tiling.hpp>

namespace lockstep::detail::gpu {

struct Traffic {
  int entry_bytes;
  int products_per_entry;
  bool narrow;  ///< the operands are copied entry by entry
  int passes_over_c;
  bool overlapped;  ///< the next kernel fills the last wave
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

  [[nodiscard]] Demand demand(int splits, const Traffic& traffic) const {
    const auto real = [](Index count) { return static_cast<double>(count); };
    const auto share = [&](double count, int among) {
      const double even = std::max(count / among, 1.0);
      return traffic.overlapped && splits == 1 ? even : std::ceil(even);
    };
    const double load = share(real(tiles_ * splits), multiprocessors_);
    const double waves = share(load, tiling_.blocks_per_sm);
    const double depth = real(part_depth(splits));
    const double rows = real(std::min<Index>(shape_.m, tiling_.rows));
    const double cols = real(std::min<Index>(shape_.n, tiling_.cols));
    const double products = load * tiling_.rows * tiling_.cols * traffic.products_per_entry * depth;

    const double of_c = real(shape_.m * shape_.n);
    const double entries = real(shape_.m + shape_.n) * real(shape_.k) +
                           of_c * (traffic.passes_over_c + (splits > 1 ? 2 * splits : 0));
    constexpr double bytes_hidden_per_product = 10;  // of the card's, behind one multiprocessor's
    const double exposed = entries * traffic.entry_bytes - bytes_hidden_per_product * products;
    // Each pass over a further target holds a multiprocessor up for part of a tile's start.
    const int further_passes = splits > 1 ? 0 : std::max(traffic.passes_over_c - 2, 0);
    return {.calls = 1,
            .meetings = splits > 1 ? 1.0 : 0.0,
            .tiles = waves * (1 + 0.4 * further_passes),
            .steps = waves * depth,
            .products = products,
            .reads = load * (rows + cols) * depth * (traffic.narrow ? 2 : 1),
            .writes = load * rows * cols * (splits > 1 ? 1 : traffic.passes_over_c),
            .far_bytes = std::max(exposed, 0.0)};
  }

 private:
  const Tiling& tiling_;
  int multiprocessors_;
  Shape shape_;
  Index tiles_;
  Index slabs_;
};

}  // namespace lockstep::detail::gpu
