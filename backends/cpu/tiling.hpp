#pragma once

#include <utility>

#include "micro_kernel.hpp"

namespace lockstep::cpu {

/// Covers a patch with the largest tiles, and its edges with tiles that just fit.
template <const IsaTable& Table, class T>
class Tiling {
  using S = Simd<Table, T>;

 public:
  static constexpr Index rows = Table.vectors_down * S::width;
  static constexpr Index cols = Table.cols / S::parts;

  static void multiply(const Block<T>& block, const detail::Targets<T>& c, const Patch& patch) {
    // A very narrow tile has too few sums to hide their latency, so it takes columns from its
    // neighbour where B's layout allows that.
    const Index rest = patch.cols % cols;
    const bool shares =
        rest > 0 && 2 * rest < cols && patch.cols > cols && block.b.next == cols * block.b.across;
    const Index whole = patch.cols - rest - (shares ? cols : 0);
    const Index last = shares ? (cols + rest) / 2 : rest;
    const Index middle = patch.cols - whole - last;

    const T* b = block.b.data;
    columns(block, b, c, {patch.row, patch.col, patch.rows, whole}, cols);
    b += whole / cols * block.b.next;
    columns(block, b, c, {patch.row, patch.col + whole, patch.rows, middle}, middle);
    b += middle * block.b.across;
    columns(block, b, c, {patch.row, patch.col + whole + middle, patch.rows, last}, last);
  }

 private:
  LOCKSTEP_INLINE static void columns(const Block<T>& block, const T* b,
                                      const detail::Targets<T>& c, const Patch& patch,
                                      Index tile_cols) {
    if (patch.cols == 0) return;
    const Index rest = patch.rows % rows;
    const Index whole = patch.rows - rest;
    if (whole > 0) {
      kernel(Table.vectors_down, tile_cols)(block, block.a, b, c,
                                            {patch.row, patch.col, whole, patch.cols});
    }
    if (rest > 0) {
      kernel(ceil_div(rest, S::width), tile_cols)(block, block.a_edge, b, c,
                                                  {patch.row + whole, patch.col, rest, patch.cols});
    }
  }

  LOCKSTEP_INLINE static auto* kernel(Index vectors, Index tile_cols) {
    return kernel_at((vectors - 1) * cols + tile_cols - 1,
                     std::make_integer_sequence<Index, Table.vectors_down * cols>());
  }

  template <Index... X>
  LOCKSTEP_INLINE static auto* kernel_at(Index index, std::integer_sequence<Index, X...>) {
    using Kernel = decltype(MicroKernel<Table, T, 1, 1>::multiply);
    static constexpr Kernel* kernels[] = {
        MicroKernel<Table, T, X / cols + 1, X % cols + 1>::multiply...};
    return kernels[index];
  }
};

}  // namespace lockstep::cpu
