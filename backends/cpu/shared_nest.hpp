#pragma once

#include <atomic>
#include <cstddef>
#include <new>
#include <utility>

#include "block_product.hpp"

namespace lockstep::cpu {

/// The threads pack a panel of B together. Each then works through its own run of patches, packing
/// the blocks of A that they need, and at last helps the thread that has most left.
template <class T>
class SharedNest {
 public:
  SharedNest(const Kernels<T>& kernels, const Schedule& schedule, const detail::Product<T>& product,
             std::byte* scratch)
      : kernels_(kernels),
        schedule_(schedule),
        product_(product),
        runs_(reinterpret_cast<Run*>(scratch)),
        packed_b_(scratch + schedule.workers * line_bytes) {}

  void operator()(const Team& team) const {
    const Index n = product_.shape.n;
    const Index k = product_.shape.k;
    const detail::Targets<T> accumulating = product_.c.accumulating();
    for_each_part({0, n}, schedule_.panel_cols, [&](Range panel) {
      for_each_part({0, k}, schedule_.summation.depth, [&](Range inner) {
        // The previous panel is in use until every thread is here.
        if (panel.begin > 0 || inner.begin > 0) team.barrier();
        BlockProduct<T> block(kernels_, schedule_, product_,
                              inner.begin == 0 ? product_.c : accumulating, inner);
        multiply_panel(team, block, panel, inner.end == k ? product_.finish : detail::Epilogue{});
      });
    });
  }

 private:
  /// Those of a panel that meet C's diagonals, numbered along the rows of blocks.
  struct Patches {
    detail::Diagonals wanted;
    Index rows;
    Index cols;
    Index height;
    Index width;

    [[nodiscard]] Range in_block(Index block) const {
      const auto [top, bottom] = part(block, height, rows);
      const Index first = std::max<Index>(top - wanted.most, 0);
      const Index end = lesser(bottom - wanted.least, cols);
      return first < end ? Range{first / width, ceil_div(end, width)} : Range{0, 0};
    }
    [[nodiscard]] Index count() const {
      Index sum = 0;
      for (Index block = 0; block * height < rows; ++block) sum += in_block(block).size();
      return sum;
    }

    /// Its block, and its place along that.
    std::pair<Index, Index> operator[](Index patch) const {
      if (const Index across = ceil_div(cols, width); wanted.is_whole()) {
        return {patch / across, patch % across};
      }
      for (Index block = 0;; ++block) {
        const Range range = in_block(block);
        if (patch < range.size()) return {block, range.begin + patch};
        patch -= range.size();
      }
    }
  };

  /// Patches that any thread may take.
  struct alignas(line_bytes) Run {
    std::atomic<Index> next;
    Index end;

    [[nodiscard]] Index left() const { return end - next.load(std::memory_order_relaxed); }
    Index take() { return next.fetch_add(1, std::memory_order_relaxed); }
  };

  void multiply_panel(const Team& team, BlockProduct<T>& block, Range panel,
                      const detail::Epilogue& finish) const {
    const Index m = product_.shape.m;
    const Index cols = panel.end - panel.begin;
    const Index strip = kernels_.geometry.tile_cols;
    const Index width = patch_cols(kernels_.geometry, schedule_.block_rows);
    const Patches patches{product_.c.diagonals.from(0, panel.begin), m, cols, schedule_.block_rows,
                          width};

    block.take_b(panel.begin, reinterpret_cast<T*>(packed_b_));
    if (const auto [first, last] = team.share(ceil_div(cols, strip)); first < last) {
      block.pack_b({panel.begin + first * strip, panel.begin + lesser(last * strip, cols)});
    }
    const Range own = team.share(patches.count());
    Run* run = new (runs_ + team.rank) Run{own.begin, own.end};
    team.barrier();

    auto* const packed_a =
        reinterpret_cast<T*>(packed_b_ + schedule_.b_bytes + team.rank * schedule_.a_bytes);
    for (Index packed = -1; run != nullptr; run = longest_run(team)) {
      for (Index patch = run->take(); patch < run->end; patch = run->take()) {
        const auto [down, across] = patches[patch];
        if (down != packed) {
          packed = down;
          block.take_a(part(packed, schedule_.block_rows, m), packed_a);
        }
        const auto [begin, end] = part(across, width, cols);
        finish(block.multiply({panel.begin + begin, panel.begin + end}));
      }
    }
  }

  /// Helping begins with packing a block of A, which a short run does not repay.
  [[nodiscard]] Run* longest_run(const Team& team) const {
    Run* longest = nullptr;
    Index most = 48 * product_.a.count / patch_cols(kernels_.geometry, schedule_.block_rows);
    for (Index rank = 0; rank < team.size; ++rank) {
      if (const Index left = runs_[rank].left(); left > most) {
        most = left;
        longest = runs_ + rank;
      }
    }
    return longest;
  }

  const Kernels<T>& kernels_;
  const Schedule& schedule_;
  const detail::Product<T>& product_;
  Run* runs_;
  std::byte* packed_b_;
};

}  // namespace lockstep::cpu
