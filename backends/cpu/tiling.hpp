#pragma once

#include <utility>

#include "micro_kernel.hpp"

namespace lockstep::cpu {

/// Covers a patch with the largest tiles, and its edges with tiles that just fit.
template <const IsaTable& Table, class T>
class Tiling {
  using S = Simd<Table, T>;
  using Operands = VectorOperands<Table, T>;
  using Kernel = void(const TileKind<T>&, const T*, const T*, const T*, Index);

 public:
  static constexpr Index rows = Table.vectors_down * S::width;
  static constexpr Index cols = Table.cols / S::parts;

  static void multiply(const Block<T>& block, const detail::Targets<T>& c, const Patch& patch) {
    const bool simple_c = c.count == 1 && c.strides.row == 1 &&
                          Operands::imaginary_part(c.blocks[0].alpha) == 0 &&
                          Operands::imaginary_part(c.blocks[0].beta) == 0;
    const Strips<T>& a = block.a;
    const auto kind_of = [&](Index height, Index step) {
      return TileKind<T>{
          block, c, height, height - S::width, step, a.ahead, simple_c && height >= S::width};
    };
    // In place, a last tile of one vector takes rows from the one above. That makes both tiles
    // efficient, and gives a ragged vector one to overlap.
    const bool in_place = a.next == rows;
    const Index rest = patch.rows % rows;
    const bool borrows = in_place && patch.rows > rows && rest > 0 && rest <= S::width;
    const Index tiles_down = patch.rows / rows - (borrows ? 1 : 0);
    const TileKind<T> whole = kind_of(rows, a.step);
    const TileKind<T> lender = kind_of((Table.vectors_down + 1) / 2 * S::width, a.step);
    const TileKind<T> edge = kind_of(borrows ? rows + rest - lender.rows : rest,
                                     in_place ? a.step : round_up(rest, S::width));
    const Index next_b_share = block.b.ahead * (block.depth / unrolled_steps);

    // A strip of B stays in the cache while the strips of A stream past it.
    const T* b = block.b.data;
    for (Index j = 0; j < patch.cols;) {
      const Index width = next_width(block.b, patch.cols - j);
      const T* const following = b + (width == cols ? block.b.next : width * block.b.across);
      const T* strip = a.data;
      const T* next_b = following;
      Index corner = c.strides.offset(patch.row, patch.col + j);
      const auto multiply_tiles = [&](const TileKind<T>& kind, Index count, Index next) {
        Kernel* const multiply_tile = kernel(block.b, ceil_div(kind.rows, S::width), width);
        for (; count > 0; --count) {
          multiply_tile(kind, strip, b, next_b, corner);
          strip += next;
          next_b += next_b_share;
          corner += kind.rows * c.strides.row;
        }
      };
      multiply_tiles(whole, tiles_down, a.next);
      if (borrows) multiply_tiles(lender, 1, lender.rows);
      if (rest > 0) multiply_tiles(edge, 1, 0);
      b = following;
      j += width;
    }
  }

 private:
  /// A very narrow tile has too few sums to hide their latency, so the last two share their
  /// columns where B's layout allows that.
  LOCKSTEP_INLINE static Index next_width(const Strips<T>& b, Index left) {
    if (left <= cols) return left;
    return 2 * left < 3 * cols && b.next == cols * b.across ? left - left / 2 : cols;
  }

  LOCKSTEP_INLINE static Kernel* kernel(const Strips<T>& b, Index vectors, Index width) {
    constexpr auto each_height = std::make_integer_sequence<Index, Table.vectors_down>();
    if (width == cols && b.step == 1) return widest<Adjacent::steps>(vectors, each_height);
    if (width == cols && b.across == 1) return widest<Adjacent::columns>(vectors, each_height);
    return general((vectors - 1) * cols + width - 1,
                   std::make_integer_sequence<Index, Table.vectors_down * cols>());
  }

  template <Adjacent InB, Index... V>
  LOCKSTEP_INLINE static Kernel* widest(Index vectors, std::integer_sequence<Index, V...>) {
    static constexpr Kernel* kernels[] = {MicroKernel<Table, T, V + 1, cols, InB>::multiply...};
    return kernels[vectors - 1];
  }

  template <Index... X>
  LOCKSTEP_INLINE static Kernel* general(Index index, std::integer_sequence<Index, X...>) {
    static constexpr Kernel* kernels[] = {
        MicroKernel<Table, T, X / cols + 1, X % cols + 1, Adjacent::neither>::multiply...};
    return kernels[index];
  }
};

}  // namespace lockstep::cpu
