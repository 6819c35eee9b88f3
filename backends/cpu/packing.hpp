#pragma once

// Packing copies a block to where the cache can hold it, and on the way adds up Strassen's sums.
// Only A is ever transposed, as the micro-kernel takes B one entry at a time.

#include <numeric>

#include "vector_operands.hpp"

namespace lockstep::cpu {

template <const IsaTable& Table, class T>
class Packer {
  using S = Simd<Table, T>;
  using Operands = VectorOperands<Table, T>;
  using Vector = typename S::Vector;
  using Sum = detail::Sum<T>;
  static constexpr Index width = S::width;
  static constexpr Index tile_rows = Table.vectors_down * width;
  static constexpr Index tile_cols = Table.cols / S::parts;

 public:
  static void pack_a(T* packed, const Sum& a, const Patch& patch) {
    const auto [row, col, rows, depth] = patch;
    const Index whole = rows / tile_rows * tile_rows;
    const Index copied = a.strides.row == 1 ? whole : 0;
    copy_strips<tile_rows>(packed, a, a.strides.offset(row, col), a.strides.col, copied, depth);

    for (Index i = copied; i < rows; i += width) {
      T* const to = packed + (i - i % tile_rows) * depth + i % tile_rows;
      const Index step = i < whole ? tile_rows : round_up(rows - whole, width);
      const Index offset = a.strides.offset(row + i, col);
      const Index count = lesser(width, rows - i);
      if (a.strides.col == 1 && a.strides.row != 1) {
        transpose_rows(to, step, a, offset, count, depth);
        continue;
      }
      for (Index k = 0; k < depth; ++k) {
        S::store(to + k * step,
                 Operands::read(a, offset + k * a.strides.col, a.strides.row, count));
      }
    }
  }

  static void pack_b_rows(T* packed, const Sum& b, const Patch& patch) {
    const auto [row, col, depth, cols] = patch;
    const Index whole = cols / tile_cols * tile_cols;
    copy_strips<tile_cols>(packed, b, b.strides.offset(row, col), b.strides.row, whole, depth);
    for (Index j = whole; j < cols; j += width) {
      const Index count = lesser(width, cols - j);
      for (Index k = 0; k < depth; ++k) {
        S::store(packed + whole * depth + k * tile_cols + (j - whole), 1, count,
                 Operands::read(b, b.strides.offset(row + k, col + j), 1, count));
      }
    }
  }

  static void pack_b_columns(T* packed, const Sum& b, const Patch& patch) {
    constexpr Index run = 4;
    const auto [row, col, depth, cols] = patch;
    const Index pitch = column_pitch(depth, sizeof(T));
    const detail::Strides strides = b.strides;
    const Index ahead = 2 * strides.col;
    for (Index j = 0; j < cols; ++j) {
      T* const to = packed + j * pitch;
      const Index top = strides.offset(row, col + j);
      Index k = 0;
      for (; strides.row == 1 && k + run * width <= depth; k += run * width) {
        Operands::prefetch(b, top + k + ahead, run * width);
        Vector values[run];
        Operands::read(values, b, top + k, width);
        LOCKSTEP_UNROLL
        for (Index v = 0; v < run; ++v) S::store(to + k + v * width, values[v]);
      }
      for (; k < depth; k += width) {
        const Index count = lesser(width, depth - k);
        S::store(to + k, Operands::read(b, top + k * strides.row, strides.row, count));
      }
    }
  }

 private:
  /// Cuts `extent` adjacent entries into strips of Width, at each of `depth` inner indices.
  template <Index Width>
  static void copy_strips(T* packed, const Sum& sum, Index offset, Index step, Index extent,
                          Index depth) {
    constexpr Index piece_bytes = std::gcd(Width * Index{sizeof(T)}, Table.vector_bytes);
    using Pieces = VectorOperands<Table, T, piece_bytes>;
    constexpr Index piece = Pieces::S::width;
    // A few long reads at a time suit the prefetcher, and fill whole cache lines of each strip.
    const Index streams = 8 / sum.count;
    const Index ahead = streams * step;
    for (Index k0 = 0; k0 < depth; k0 += streams) {
      const Index k1 = lesser(k0 + streams, depth);
      for (Index x = 0; x < extent; x += Width) {
        for (Index k = k0; k < k1; ++k) {
          Operands::prefetch(sum, offset + x + k * step + ahead, Width);
          typename Pieces::Vector values[Width / piece];
          Pieces::read(values, sum, offset + x + k * step, piece);
          LOCKSTEP_UNROLL
          for (Index v = 0; v < Width / piece; ++v) {
            Pieces::S::store(packed + x * depth + k * Width + v * piece, values[v]);
          }
        }
      }
    }
  }

  /// Turns up to one vector's worth of rows into a vector for each inner index.
  static void transpose_rows(T* to, Index step, const Sum& a, Index offset, Index rows,
                             Index depth) {
    const Index pitch = a.strides.row;
    Index k = 0;
    for (; rows == width && k + width <= depth; k += width) {
      Vector square[width];
      Operands::read(square, a, offset + k, pitch);
      transpose(square);
      LOCKSTEP_UNROLL
      for (Index x = 0; x < width; ++x) S::store(to + (k + x) * step, square[x]);
    }
    for (; k < depth; k += width) {
      const Index count = lesser(width, depth - k);
      Vector square[width];
#pragma GCC unroll 1
      for (Index x = 0; x < width; ++x) {
        square[x] = x < rows ? Operands::read(a, offset + k + x * pitch, 1, count) : square[0];
      }
      transpose(square);
#pragma GCC unroll 1
      for (Index x = 0; x < count; ++x) S::store(to + (k + x) * step, square[x]);
    }
  }

  /// Exchanges the off-diagonal blocks of Size x Size entries, and then ever smaller ones.
  template <Index Size = width / 2>
  LOCKSTEP_INLINE static void transpose(Vector (&square)[width]) {
    if constexpr (Size > 0) {
      constexpr Index run = Size * S::parts;
      constexpr auto firsts = [](Index l) { return (l & run) == 0 ? l : S::lanes + l - run; };
      constexpr auto seconds = [](Index l) { return (l & run) == 0 ? l + run : S::lanes + l; };
      LOCKSTEP_UNROLL
      for (Index pair = 0; pair < width / 2; ++pair) {
        const Index x = pair / Size * 2 * Size + pair % Size;
        const Vector upper = square[x];
        const Vector lower = square[x + Size];
        square[x] = S::template shuffle<firsts>(upper, lower);
        square[x + Size] = S::template shuffle<seconds>(upper, lower);
      }
      transpose<Size / 2>(square);
    }
  }
};

}  // namespace lockstep::cpu
