#pragma once

#include "simd.hpp"

namespace lockstep::cpu {

/// Multiplies operands that both run along k, with a vector of partial sums for each entry of C.
/// That order of summation differs from the micro-kernel's, but is the same in every tile.
template <const IsaTable& Table, class T>
class DotKernel {
  using S = Simd<Table, T>;
  using Vector = typename S::Vector;
  using Real = typename S::Real;
  static constexpr Index parts = S::parts;

 public:
  static constexpr Index rows = 4;
  static constexpr Index cols = Table.dot_cols / parts;

  static void multiply(const Block<T>& block, const detail::Targets<T>& c, const Patch& patch) {
    const Index tiles_across = ceil_div(patch.cols, cols);
    const Index narrow = patch.cols / tiles_across;
    for (Index i = 0; i < patch.rows; i += rows) {
      for (Index tile = 0, j = 0; tile < tiles_across; ++tile) {
        const Index count = narrow + (tile < patch.cols % tiles_across ? 1 : 0);
        multiply_tile(block, block.a.data + i * block.a.across, block.b.data + j * block.b.across,
                      c, {patch.row + i, patch.col + j, lesser(rows, patch.rows - i), count});
        j += count;
      }
    }
  }

 private:
  /// A complex entry has a second sum, of a times b with its parts exchanged.
  template <Index Cols>
  using Sums = Vector[Cols][rows][parts];

  template <Index Cols = cols>
  static void multiply_tile(const Block<T>& block, const T* a, const T* b,
                            const detail::Targets<T>& c, const Patch& tile) {
    if constexpr (Cols > 1) {
      if (tile.cols < Cols) return multiply_tile<Cols - 1>(block, a, b, c, tile);
    }
    // A ragged tile repeats its last row.
    const T* a_rows[rows];
    LOCKSTEP_UNROLL
    for (Index i = 0; i < rows; ++i) a_rows[i] = a + lesser(i, tile.rows - 1) * block.a.across;
    const Index b_across = block.b.across;
    const Index ahead = block.a.ahead;

    Sums<Cols> sums = {};
    Index k = 0;
#pragma GCC unroll 1
    for (; k + S::line <= block.depth; k += S::line) {
      LOCKSTEP_UNROLL
      for (const T* row : a_rows) __builtin_prefetch(row + k + ahead);
      LOCKSTEP_UNROLL
      for (Index x = 0; x < S::line; x += S::width) {
        step<Cols>(sums, a_rows, b, b_across, k + x, S::width);
      }
    }
#pragma GCC unroll 1
    for (; k < block.depth; k += S::width) {
      step<Cols>(sums, a_rows, b, b_across, k, lesser(S::width, block.depth - k));
    }

    T values[Cols][rows];
    LOCKSTEP_UNROLL
    for (Index x = 0; x < Cols * rows; ++x) {
      values[x / rows][x % rows] = total(sums[x / rows][x % rows], block);
    }
    write(c, tile, values);
  }

  template <Index Cols>
  LOCKSTEP_INLINE static void step(Sums<Cols>& sums, const T* const (&a_rows)[rows], const T* b,
                                   Index b_across, Index k, Index count) {
    Vector columns[Cols][parts];
    LOCKSTEP_UNROLL
    for (Index j = 0; j < Cols; ++j) {
      columns[j][0] = S::load_or_zero(b + j * b_across + k, 1, count);
      if constexpr (parts == 2) columns[j][1] = S::swapped(columns[j][0]);
    }
    LOCKSTEP_UNROLL
    for (Index i = 0; i < rows; ++i) {
      const Vector row = S::load_or_zero(a_rows[i] + k, 1, count);
      LOCKSTEP_UNROLL
      for (Index x = 0; x < Cols * parts; ++x) {
        Vector& sum = sums[x / parts][i][x % parts];
        sum = S::accumulate(row, columns[x / parts][x % parts], sum);
      }
    }
  }

  LOCKSTEP_INLINE static T total(const Vector (&sums)[parts], const Block<T>& block) {
    const Vector straight = S::folded(sums[0]);
    if constexpr (detail::is_complex<T>) {
      const Vector crossed = S::folded(sums[1]);
      const Real a_sign = block.conjugate_a ? -1 : 1;
      const Real b_sign = block.conjugate_b ? -1 : 1;
      return T(straight[0] - a_sign * b_sign * straight[1],
               b_sign * crossed[0] + a_sign * crossed[1]);
    } else {
      return straight[0];
    }
  }

  [[gnu::noinline]] static void write(const detail::Targets<T>& c, const Patch& tile,
                                      const T (*values)[rows]) {
    for (int t = 0; t < c.count; ++t) {
      const detail::Target<T> target = c.blocks[t];
      for (Index j = 0; j < tile.cols; ++j) {
        for (Index i = 0; i < lesser(tile.rows, rows); ++i) {
          target.write(c.strides.offset(tile.row + i, tile.col + j), values[j][i]);
        }
      }
    }
  }
};

}  // namespace lockstep::cpu
