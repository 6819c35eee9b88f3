#include "block_tiling.hpp"

#include <algorithm>

namespace lockstep::detail::gpu::cuda::batched {
namespace {

constexpr int contiguous_threads = 128;
constexpr int contiguous_bytes = 48 * 1024;
constexpr int interleaved_bytes = 222 * 1024;  // of a multiprocessor
constexpr int run_bytes = 256;
constexpr int staged_below = 4;  // threads down C, which together fill a 32-byte sector

/// The size of the fewest equal parts of at most `most`.
int even_part(Index whole, Index most) {
  return static_cast<int>(ceil_div(whole, ceil_div(whole, most)));
}

/// Threads that cover an extent, or an equal part of it that has at most `reach` entries.
int threads_along(Index extent, int entries_each, int reach) {
  return even_part(ceil_div(extent, entries_each), reach / entries_each);
}

/// All of k if that fits in `bytes`, and otherwise what lets every stage fit.
int depth_for(const Request& request, Tile tile, const BlockTiling& tiling, int bytes) {
  const auto [count, m, n, k] = request.extents;
  const auto entries = [&](const Operand& operand, Index extent, int covered) {
    return (operand.steps.matrix == 0 ? 1 : tiling.matrices) * std::min<Index>(extent, covered);
  };
  const Index per_step = entries(request.a, m, tiling.threads_down * tile.rows) +
                         entries(request.b, n, tiling.threads_across * tile.cols);
  const Index steps = std::min<Index>(bytes / (per_step * request.element_bytes), 64);
  if (k <= steps / (tiling.lasting_blocks > 0 ? stages : 1)) {
    return static_cast<int>(std::max<Index>(k, 1));
  }
  return even_part(k, std::max<Index>(steps / stages, 1));
}

/// Many small blocks, which hide each other's waits.
BlockTiling contiguous_cut(const Request& request, Tile tile) {
  BlockTiling tiling{.matrices = 1,
                     .threads_down = threads_along(request.extents.m, tile.rows, 64),
                     .threads_across = threads_along(request.extents.n, tile.cols, 64),
                     .depth = 0,
                     .stages_c = false};
  const int each = tiling.threads();
  tiling.matrices = 64 % each == 0 ? 64 / each : std::max(contiguous_threads / each, 1);
  tiling.depth = depth_for(request, tile, tiling, contiguous_bytes);
  tiling.stages_c = tiling.threads_down < staged_below;
  return tiling;
}

/// A block reads runs of one entry from each of its matrices, so it takes as many as it can hold.
BlockTiling interleaved_cut(const Request& request, Tile tile) {
  BlockTiling tiling{.matrices = 1,
                     .threads_down = threads_along(request.extents.m, tile.rows, 32),
                     .threads_across = threads_along(request.extents.n, tile.cols, 32),
                     .depth = 0,
                     .stages_c = false};
  const int run = run_bytes / request.element_bytes;
  tiling.matrices = tiling.threads() == 1 ? 128 : std::max(run, tiling.threads() < 4 ? 64 : 32);
  while (tiling.threads() > tile.most_threads ||
         (tiling.matrices > run && tiling.threads() > 256)) {
    tiling.matrices /= 2;
  }

  // With a shared operand, arithmetic takes as long as memory, and one block cannot overlap them.
  // Halves of C make room for two, and need no part of the other operand twice.
  const bool shares_a = request.a.steps.matrix == 0;
  const bool shares = shares_a || request.b.steps.matrix == 0;
  const bool halves = shares && 2 * tiling.threads() > tile.most_threads;
  if (halves) {
    int& halved = shares_a ? tiling.threads_across : tiling.threads_down;
    halved = (halved + 1) / 2;
  }
  const int blocks = std::min(tile.most_threads / tiling.threads(), 4);
  tiling.lasting_blocks = halves ? 0 : blocks;
  tiling.depth = depth_for(request, tile, tiling, interleaved_bytes / blocks);
  return tiling;
}

}  // namespace

std::size_t best_tile(const Extents& extents, std::initializer_list<Tile> tiles) {
  const auto work = [&](Tile tile) {
    // A read of shared memory costs about two multiply-adds. Large tiles leave too few threads to
    // write a small matrix.
    const int entries = tile.rows * tile.cols;
    const Index threads = ceil_div(extents.m, tile.rows) * ceil_div(extents.n, tile.cols);
    return threads * (entries + 2 * (tile.rows + tile.cols)) *
           (entries > 25 && threads < 16 ? 2 : 1);
  };
  return std::ranges::min_element(tiles, {}, work) - tiles.begin();
}

BlockTiling tiling_for(const Request& request, Tile tile) {
  return request.interleaved() ? interleaved_cut(request, tile) : contiguous_cut(request, tile);
}

}  // namespace lockstep::detail::gpu::cuda::batched
