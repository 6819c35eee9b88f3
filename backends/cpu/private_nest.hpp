#pragma once

#include <atomic>
#include <cstddef>

#include "block_product.hpp"

namespace lockstep::cpu {

/// Each task has a part of C and of k to itself, and packs what it needs, so threads only ever wait
/// for each other to add up the splits of k.
template <class T>
class PrivateNest {
  using Targets = detail::Targets<T>;

 public:
  PrivateNest(const Kernels<T>& kernels, const Schedule& schedule,
              const detail::Product<T>& product, std::byte* scratch)
      : kernels_(kernels), schedule_(schedule), product_(product), scratch_(scratch) {}

  void operator()(const Team& team) const {
    alignas(line_bytes) std::byte stack[stack_bytes];
    const Index splits = schedule_.summation.splits;
    for (Index task = team.rank; task < schedule_.tasks(); task = next_task(team, task)) {
      run(task, schedule_.fits_stack() ? stack
                                       : scratch_ + splits * schedule_.partial_bytes +
                                             team.rank * (schedule_.a_bytes + schedule_.b_bytes));
    }
    if (splits == 1) return;
    team.barrier();
    add_splits(team);
  }

 private:
  /// Threads begin with the same task in every call, which finds its data in their caches.
  Index next_task(const Team& team, Index task) const {
    if (team.size == 1 || team.size >= schedule_.tasks()) return task + team.size;
    return team.size + taken_.fetch_add(1, std::memory_order_relaxed);
  }

  void run(Index task, std::byte* packed) const {
    const auto [m, n, k] = product_.shape;
    if (schedule_.tasks() == 1) {
      return cover({0, m}, {0, n}, {0, k}, product_.c, product_.finish, packed);
    }
    const Grid& grid = schedule_.grid;
    const Index split = task / (grid.down * grid.across);
    const Range rows = part(task % grid.down, grid.rows, m);
    const Range cols = part(task / grid.down % grid.across, grid.cols, n);
    const Range inner = part(split, schedule_.summation.split_depth, k);
    if (schedule_.summation.splits == 1) {
      return cover(rows, cols, inner, product_.c, product_.finish, packed);
    }
    const Targets sums = Targets::of(partial(split), partial_strides());
    cover(rows, cols, inner, schedule_.nest == Nest::dot ? sums : sums.within(product_.c.diagonals),
          {}, packed);
  }

  void cover(Range rows, Range cols, Range inner, const Targets& c, const detail::Epilogue& finish,
             std::byte* packed) const {
    // A packed B serves all rows. Otherwise a block of rows is finished while its C is in cache.
    const Index height =
        schedule_.nest == Nest::pack_both ? rows.end - rows.begin : schedule_.block_rows;
    const Index depth = schedule_.summation.depth;
    for_each_part(cols, schedule_.panel_cols, [&](Range panel) {
      for_each_part(rows, height, [&](Range region) {
        const Index last_k = inner.end - depth;
        sweep(region, panel, {inner.begin, lesser(inner.begin + depth, inner.end)}, c,
              inner.begin >= last_k ? finish : detail::Epilogue{}, packed);
        if (inner.begin >= last_k) return;
        const Targets accumulating = c.accumulating();
        for_each_part({inner.begin + depth, inner.end}, depth, [&](Range slab) {
          sweep(region, panel, slab, accumulating,
                slab.end == inner.end ? finish : detail::Epilogue{}, packed);
        });
      });
    });
  }

  [[gnu::noinline]] void sweep(Range rows, Range cols, Range inner, const Targets& c,
                               const detail::Epilogue& finish, std::byte* packed) const {
    BlockProduct<T> block(kernels_, schedule_, product_, c, inner);
    if (!block.is_wanted(rows, cols)) return;
    block.take_b(cols.begin, reinterpret_cast<T*>(packed + schedule_.a_bytes));
    const bool thin = schedule_.summation.style != Summation::Style::tiles;
    const Index width =
        thin ? schedule_.panel_cols : patch_cols(kernels_.geometry, schedule_.block_rows);
    block.pack_b(cols);
    for_each_part(rows, schedule_.block_rows, [&](Range block_rows) {
      if (!block.is_wanted(block_rows, cols)) return;
      block.take_a(block_rows, reinterpret_cast<T*>(packed));
      for_each_part(cols, width, [&](Range patch) { finish(block.multiply(patch)); });
    });
  }

  /// Adds all partial sums to the first, in order, and writes that to C.
  void add_splits(const Team& team) const {
    const auto [m, n, k] = product_.shape;
    const detail::Strides strides = partial_strides();
    const Index width = ceil_div(product_.finish.apply != nullptr ? 4096 : 256, strides.col);
    const detail::Update<T> write{m, n, product_.c, detail::Sum<T>::of(partial(0), strides)};
    const auto [first, last] = team.share(ceil_div(n, width));
    for (Index piece = first; piece < last; ++piece) {
      const auto [begin, end] = part(piece, width, n);
      for (Index split = 1; split < schedule_.summation.splits; ++split) {
        const detail::Update<T> add{
            0, 0, Targets::of(partial(0), strides, T(1), T(1)).within(product_.c.diagonals),
            detail::Sum<T>::of(partial(split), strides)};
        kernels_.update(add, {0, begin, m, end - begin});
      }
      kernels_.update(write, {0, begin, m, end - begin});
      product_.finish({0, begin, m, end - begin});
    }
  }

  [[nodiscard]] T* partial(Index split) const {
    return reinterpret_cast<T*>(scratch_ + split * schedule_.partial_bytes);
  }
  [[nodiscard]] detail::Strides partial_strides() const {
    return {1, partial_pitch(kernels_.geometry, product_.shape.m)};
  }

  const Kernels<T>& kernels_;
  const Schedule& schedule_;
  const detail::Product<T>& product_;
  std::byte* scratch_;
  alignas(line_bytes) mutable std::atomic<Index> taken_ = 0;
};

}  // namespace lockstep::cpu
