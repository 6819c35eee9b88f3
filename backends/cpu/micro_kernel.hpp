#pragma once

// The micro-kernel. Its arithmetic is real: a complex column of B counts as two columns, whose
// sums are combined when the tile is written. So operands need no special format.

#include "vector_operands.hpp"

namespace lockstep::cpu {

/// Covers a patch with register tiles of Down vectors by Cols entries. Every entry is one chain of
/// multiply-adds in the order of k, so the size of its tile does not change its bits.
template <const IsaTable& Table, class T, Index Down, Index Cols>
class MicroKernel {
  using S = Simd<Table, T>;
  using Operands = VectorOperands<Table, T>;
  using Vector = typename S::Vector;
  using Real = typename S::Real;
  using Targets = detail::Targets<T>;
  using Sums = Vector[Cols * S::parts][Down];

  static constexpr Index rows = Down * S::width;
  static constexpr bool is_largest = Down == Table.vectors_down && Cols * S::parts == Table.cols;
  static constexpr Index stride_steps = 4;

 public:
  /// The patch is whole tiles across, and either whole tiles down or a single ragged one.
  static void multiply(const Block<T>& block, const Strips<T>& a, const T* b, const Targets& c,
                       const Patch& patch) {
    const detail::Target<T>& first = c.blocks[0];
    const bool from_registers = c.count == 1 && c.strides.row == 1 && patch.rows >= rows &&
                                Operands::imaginary_part(first.alpha) == 0 &&
                                Operands::imaginary_part(first.beta) == 0;
    const Index end_row = patch.row + patch.rows;
    const Index end_col = patch.col + patch.cols;
    // A strip of B stays in the cache while the strips of A stream past it.
    for (Index j = patch.col; j < end_col; j += Cols, b += block.b.next) {
      const T* a_strip = a.data;
      const T* next_b = b + block.b.next;
      for (Index i = patch.row; i < end_row; i += rows, a_strip += a.next) {
        const Index corner = c.strides.offset(i, j);
        Sums sums;
        accumulate(sums, block, {a_strip, a.step, a.ahead, b, block.b.step, block.b.across}, next_b,
                   c, corner);
        if constexpr (detail::is_complex<T>) combine_parts(sums, block);
        if (from_registers) {
          weigh(sums, first, corner, c.strides.col);
          store(sums, first.data + corner, c.strides.col);
        } else {
          alignas(Vector) T values[Cols * rows];
          store(sums, values, rows);
          Operands::write(c, {i, j, lesser(rows, patch.rows), Cols}, values, rows);
        }
      }
    }
  }

 private:
  struct Cursor {
    const T* a;
    Index a_step;
    Index a_ahead;
    const T* b;
    Index b_step;
    Index b_across;
  };

  LOCKSTEP_INLINE static void step(Sums& sums, Cursor& at) {
    Vector column[Down];
    LOCKSTEP_UNROLL
    for (Index v = 0; v < Down; ++v) {
      if (v * S::width % S::line == 0) __builtin_prefetch(at.a + at.a_ahead + v * S::width);
      column[v] = S::load(at.a + v * S::width);
    }
    LOCKSTEP_UNROLL
    for (Index j = 0; j < Cols * S::parts; ++j) {
      const auto* entry = reinterpret_cast<const Real*>(at.b + j / S::parts * at.b_across);
      const Vector factor = S::splat(entry[j % S::parts]);
      LOCKSTEP_UNROLL
      for (Index v = 0; v < Down; ++v) sums[j][v] = S::multiply_add(column[v], factor, sums[j][v]);
    }
    at.a += at.a_step;
    at.b += at.b_step;
    // Hides the pointers' history, or GCC keeps one for each column and step, and spills them.
    asm("" : "+r"(at.a), "+r"(at.b));
  }

  LOCKSTEP_INLINE static void accumulate(Sums& sums, const Block<T>& block, Cursor at,
                                         const T*& next_b, const Targets& c, Index corner) {
    LOCKSTEP_UNROLL
    for (Index x = 0; x < Cols * S::parts * Down; ++x) sums[x / Down][x % Down] = Vector{};
    Index left = block.depth;
    if constexpr (is_largest) {
      // C is fetched a column at a time between stretches of arithmetic: all at once, the misses
      // would fill the queue that the loads of A also need.
      Index columns = block.distant_c ? Cols : 0;
      const Index stretch = left / (2 * Cols * stride_steps) + 1;
      const Index b_ahead = block.b.ahead;
      while (left >= stride_steps) {
        Index strides = left / stride_steps;
        if (columns > 0) {
          prefetch_column(c, corner + --columns * c.strides.col);
          strides = stretch;
        }
        left -= strides * stride_steps;
#pragma GCC unroll 1
        for (; strides > 0; --strides, next_b += b_ahead) {
          __builtin_prefetch(next_b, 0, 2);
          LOCKSTEP_UNROLL
          for (Index k = 0; k < stride_steps; ++k) step(sums, at);
        }
      }
    }
#pragma GCC unroll 1
    for (; left > 0; --left) step(sums, at);
  }

  LOCKSTEP_INLINE static void prefetch_column(const Targets& c, Index offset) {
#pragma GCC unroll 1
    for (int t = 0; t < c.count; ++t) {
      const T* column = c.blocks[t].data + offset;
      LOCKSTEP_UNROLL
      for (Index i = 0; i < rows; i += S::line) __builtin_prefetch(column + i, 1, 2);
      __builtin_prefetch(column + rows - 1, 1, 2);
    }
  }

  /// Makes a b of a Re(b) and a Im(b), using conj(a) b = conj(a conj(b)).
  LOCKSTEP_INLINE static void combine_parts(Sums& sums, const Block<T>& block) {
    const bool conjugate_b = block.conjugate_a != block.conjugate_b;
    const Vector signs = conjugate_b ? S::alternate(1, -1) : S::alternate(-1, 1);
    for_each_vector([&](Index j, Index v) {
      sums[j][v] = S::multiply_add(S::swapped(sums[2 * j + 1][v]), signs, sums[2 * j][v]);
    });
    if (block.conjugate_a)
      for_each_vector([&](Index j, Index v) { sums[j][v] *= S::alternate(1, -1); });
  }

  /// Rounds as VectorOperands::Writer does.
  LOCKSTEP_INLINE static void weigh(Sums& sums, const detail::Target<T>& target, Index corner,
                                    Index pitch) {
    const Real alpha = Operands::real_part(target.alpha);
    const Real beta = Operands::real_part(target.beta);
    if (alpha != 1) for_each_vector([&](Index j, Index v) { sums[j][v] *= alpha; });
    if (beta == 0) return;
    const T* column = target.data + corner;
    for_each_vector([&](Index j, Index v) {
      sums[j][v] = S::multiply_add(S::splat(beta), S::load(column + v * S::width), sums[j][v]);
      if (v == Down - 1) column += pitch;
    });
  }

  LOCKSTEP_INLINE static void store(const Sums& sums, T* column, Index pitch) {
    for_each_vector([&](Index j, Index v) {
      S::store(column + v * S::width, sums[j][v]);
      if (v == Down - 1) column += pitch;
    });
  }

  template <class Visit>
  LOCKSTEP_INLINE static void for_each_vector(const Visit& visit) {
    LOCKSTEP_UNROLL
    for (Index x = 0; x < Cols * Down; ++x) visit(x / Down, x % Down);
  }
};

}  // namespace lockstep::cpu
