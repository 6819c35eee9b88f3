#pragma once

// How a product's tiles fill a card: the splits that are worth offering, and what each demands.

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <lockstep/dense/detail/contract/engine.hpp>
#include <lockstep/dense/detail/contract/tile_order.hpp>

#include "engine_config.hpp"

namespace lockstep::detail::gpu {

struct Traffic {
  int entry_bytes;
  int products_per_entry;
  bool narrow;  ///< the operands are copied entry by entry
  int passes_over_c;
  bool across;      ///< tiles lie across the order of C, which makes their writes slow
  bool overlapped;  ///< the next kernel fills the last wave
};

/// Tiles that do not fill the multiprocessors can split their inner dimension. Where kernels can
/// overlap, so can those of the last, partial wave. The rest of C is then its head.
class Occupancy {
 public:
  Occupancy(const Tiling& tiling, const Card& card, Shape shape, const Diagonals& diagonals = {})
      : tiling_(tiling),
        multiprocessors_(card.multiprocessors),
        shape_(shape),
        diagonals_(diagonals),
        slabs_(ceil_div(shape.k, tiling.depth)) {
    const Index whole_waves = tiles(whole()) / multiprocessors_ * multiprocessors_;
    if (!card.overlaps_launches || tiling.cols == 1) return;
    const Index down = ceil_div(shape.m, tiling.rows);
    const Index across = ceil_div(shape.n, tiling.cols);
    if (!diagonals.is_whole()) {
      // From the end at which its lines are shortest.
      const bool is_lower = diagonals.is_lower();
      const Index side = std::max(tiling.rows, tiling.cols);
      Index& cut = is_lower ? head_.cols : head_.rows;
      head_ = whole();
      cut = whole_waves > 0 ? cut / side * side : 0;
      while (tiles(head_) > whole_waves) cut -= side;
      const auto first = [&](Index line, Index lines) {
        return std::clamp<Index>(line, 0, lines) / side * side;
      };
      tail_.row = is_lower ? first(cut + diagonals.least, shape.m) : cut;
      tail_.col = is_lower ? cut : first(cut - diagonals.most, shape.n);
    } else if (whole_waves % across < whole_waves % down) {
      tail_.row = lesser(whole_waves / across * tiling.rows, shape.m);
      head_ = {0, 0, tail_.row, shape.n};
    } else {
      tail_.col = lesser(whole_waves / down * tiling.cols, shape.n);
      head_ = {0, 0, shape.m, tail_.col};
    }
    tail_.rows -= tail_.row;
    tail_.cols -= tail_.col;
  }

  [[nodiscard]] Patch whole() const { return {0, 0, shape_.m, shape_.n}; }

  /// The part of C whose inner dimension is split, if any is.
  [[nodiscard]] Patch tail() const { return tail_; }
  [[nodiscard]] Patch head() const { return head_; }

  [[nodiscard]] Index tiles(const Patch& part) const {
    const Diagonals wanted = diagonals_.from(part.row, part.col);
    if (part.rows == 0 || part.cols == 0 || !wanted.meets(part.rows, part.cols)) return 0;
    return tile_count(tiling_.rows, tiling_.cols, part.rows, part.cols, wanted);
  }
  [[nodiscard]] Index part_depth(Index splits) const {
    return ceil_div(slabs_, splits) * tiling_.depth;
  }
  [[nodiscard]] std::size_t partial_sums(int splits) const {
    return splits > 1 ? tail_.rows * tail_.cols * splits : 0;
  }

  /// Visits 1, and the splits that give each multiprocessor a few whole blocks. No part is empty.
  template <class Visit>
  void for_each_split(const Visit& visit) const {
    constexpr Index fewest_slabs = 2;
    constexpr Index most_slabs = Index{1} << 30;  // the kernel counts them in an int
    Index last = ceil_div(slabs_, most_slabs);
    visit(static_cast<int>(last));
    const Index in_tail = tiles(tail_);
    if (slabs_ < 2 * fewest_slabs || in_tail == 0) return;
    const int full = tiling_.blocks_per_sm;
    for (const int blocks : {1, full / 2, full}) {
      const Index wanted =
          std::min(Index{blocks} * multiprocessors_ / in_tail, slabs_ / fewest_slabs);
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
    const double rows = real(std::min<Index>(shape_.m, tiling_.rows));
    const double cols = real(std::min<Index>(shape_.n, tiling_.cols));

    // The busiest multiprocessor's whole tiles, and its parts of tiles.
    const auto load_of = [&](Index blocks) {
      return blocks > 0 ? share(real(blocks), multiprocessors_) : 0;
    };
    const double wholes = load_of(tiles(splits > 1 ? head() : whole()));
    const double parts = splits > 1 ? load_of(tiles(tail_) * splits) : 0;
    const double waves = share(wholes + parts, tiling_.blocks_per_sm);
    const double whole_waves = wholes > 0 ? share(wholes, tiling_.blocks_per_sm) : 0;
    const double depth = wholes * real(part_depth(1)) + parts * real(part_depth(splits));
    const double products = depth * tiling_.rows * tiling_.cols * traffic.products_per_entry;

    const double entries = real(shape_.m + shape_.n) * real(shape_.k) +
                           real(shape_.m * shape_.n) * traffic.passes_over_c +
                           2 * static_cast<double>(partial_sums(splits));
    constexpr double bytes_hidden_per_product = 5;  // of the card's, behind one multiprocessor's
    const double exposed = entries * traffic.entry_bytes - bytes_hidden_per_product * products;
    // Each pass over a further target holds a multiprocessor up for part of a tile's start.
    const int further_passes = std::max(traffic.passes_over_c - 2, 0);
    return {
        .calls = 1,
        .meetings = splits > 1 ? 1.0 : 0.0,
        .tiles = waves + 0.4 * further_passes * whole_waves,
        .steps =
            whole_waves * real(part_depth(1)) + (waves - whole_waves) * real(part_depth(splits)),
        .products = products,
        .reads = (rows + cols) * depth * (traffic.narrow ? 2 : 1),
        .writes = (wholes * traffic.passes_over_c * (traffic.across ? 4 : 1) + parts) * rows * cols,
        .far_bytes = std::max(exposed, 0.0)};
  }

 private:
  const Tiling& tiling_;
  int multiprocessors_;
  Shape shape_;
  Diagonals diagonals_;
  Index slabs_;
  Patch head_{0, 0, 0, 0};
  Patch tail_ = whole();
};

}  // namespace lockstep::detail::gpu
