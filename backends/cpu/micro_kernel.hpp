#pragma once

// The micro-kernel. Its arithmetic is real: a complex column of B counts as two columns, whose
// sums are combined when the tile is written. So operands need no special format.

#include "vector_operands.hpp"

namespace lockstep::cpu {

/// Which neighbours in B a kernel takes to be adjacent in memory. Knowing that turns most address
/// arithmetic into displacements.
enum class Adjacent { neither, steps, columns };

/// What the tiles of one height have in common.
template <class T>
struct TileKind {
  const Block<T>& block;
  const detail::Targets<T>& c;
  Index rows;
  Index last;  ///< row of the last vector, which overlaps the one above if the rows are ragged
  Index a_step;
  Index a_ahead;
  bool from_registers;  ///< whether whole vectors go to one target, with real weights
};

/// Computes a register tile of Down vectors by Cols entries. Every entry is one chain of
/// multiply-adds in the order of k, so the size of its tile does not change its bits.
template <const IsaTable& Table, class T, Index Down, Index Cols, Adjacent InB>
class MicroKernel {
  using S = Simd<Table, T>;
  using Operands = VectorOperands<Table, T>;
  using Vector = typename S::Vector;
  using Real = typename S::Real;
  using Targets = detail::Targets<T>;
  using Sums = Vector[Cols * S::parts][Down];

  static constexpr Index rows = Down * S::width;
  static constexpr Index adjacent_steps = InB == Adjacent::steps ? unrolled_steps : 1;

 public:
  /// Multiplies two strips, and writes the tile whose first entry is at `corner` in each target.
  static void multiply(const TileKind<T>& kind, const T* a, const T* b, const T* next_b,
                       Index corner) {
    const Block<T>& block = kind.block;
    Sums sums;
    accumulate(
        sums, block,
        {a, kind.last, kind.a_step, kind.a_ahead, b, InB == Adjacent::steps ? 1 : block.b.step,
         InB == Adjacent::columns ? 1 : block.b.across},
        next_b, kind.c, corner);
    if constexpr (detail::is_complex<T>) combine_parts(sums, block);
    if (kind.from_registers) {
      const detail::Target<T>& target = kind.c.blocks[0];
      const Index pitch = kind.c.strides.col;
      if (block.c_ahead > 0) prefetch_tile(target.data + corner + block.c_ahead, pitch);
      weigh(sums, target, corner, pitch, kind.last);
      store(sums, target.data + corner, pitch, kind.last);
    } else {
      alignas(Vector) T values[Cols * rows];
      store(sums, values, rows, kind.last);
      Operands::write(kind.c, corner, kind.rows, Cols, values, rows);
    }
  }

 private:
  struct Cursor {
    const T* a;
    Index last;
    Index a_step;
    Index a_ahead;
    const T* b;
    Index b_step;
    Index b_across;
  };

  LOCKSTEP_INLINE static Index row_of(Index v, Index last) {
    return v == Down - 1 && Down > 1 ? last : v * S::width;
  }

  /// Takes Steps inner indices, which are adjacent in B if there are several.
  template <Index Steps>
  LOCKSTEP_INLINE static void advance(Sums& sums, Cursor& at) {
    const Real* b_columns[Cols];
    LOCKSTEP_UNROLL
    for (Index j = 0; j < Cols; ++j) {
      b_columns[j] = reinterpret_cast<const Real*>(at.b + j * at.b_across);
    }
    LOCKSTEP_UNROLL
    for (Index k = 0; k < Steps; ++k, at.a += at.a_step) {
      const T* const ahead = at.a + at.a_ahead;
      Vector column[Down];
      LOCKSTEP_UNROLL
      for (Index v = 0; v < Down; ++v) {
        if (v * S::width % S::line == 0) __builtin_prefetch(ahead + v * S::width);
        column[v] = S::load(at.a + row_of(v, at.last));
      }
      LOCKSTEP_UNROLL
      for (Index j = 0; j < Cols * S::parts; ++j) {
        const Vector factor = S::splat(b_columns[j / S::parts][k * S::parts + j % S::parts]);
        LOCKSTEP_UNROLL
        for (Index v = 0; v < Down; ++v) sums[j][v] = S::accumulate(column[v], factor, sums[j][v]);
      }
      asm("" : "+r"(at.a));
    }
    at.b += Steps * at.b_step;
    // Hides the pointers' history, or GCC keeps one for each column and step, and spills them.
    asm("" : "+r"(at.b));
  }

  LOCKSTEP_INLINE static void accumulate(Sums& sums, const Block<T>& block, Cursor at,
                                         const T* next_b, const Targets& c, Index corner) {
    LOCKSTEP_UNROLL
    for (Index x = 0; x < Cols * S::parts * Down; ++x) sums[x / Down][x % Down] = Vector{};
    Index left = block.depth;
    if constexpr (InB != Adjacent::neither) {
      // C is fetched a column at a time between stretches of arithmetic: all at once, the misses
      // would fill the queue that the loads of A also need.
      for (Index columns = block.c_stretch > 0 ? Cols : 0; columns >= 0; --columns) {
        if (columns > 0) prefetch_column(c, corner + (Cols - columns) * c.strides.col);
        Index count = columns > 0 ? block.c_stretch : left / unrolled_steps;
        left -= count * unrolled_steps;
#pragma GCC unroll 1
        for (; count > 0; --count, next_b += block.b.ahead) {
          __builtin_prefetch(next_b, 0, 2);
          LOCKSTEP_UNROLL
          for (Index k = 0; k < unrolled_steps; k += adjacent_steps) {
            advance<adjacent_steps>(sums, at);
          }
        }
      }
    }
#pragma GCC unroll 1
    for (; left > 0; --left) advance<1>(sums, at);
  }

  LOCKSTEP_INLINE static void prefetch_tile(const T* column, Index pitch) {
    for_each_vector([&](Index /*j*/, Index v) {
      if (v * S::width % S::line == 0) __builtin_prefetch(column + v * S::width, 1);
      if (v == Down - 1) column += pitch;
    });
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
    if (block.conjugate_a) {
      for_each_vector([&](Index j, Index v) { sums[j][v] *= S::alternate(1, -1); });
    }
  }

  /// Rounds as VectorOperands::Writer does.
  LOCKSTEP_INLINE static void weigh(Sums& sums, const detail::Target<T>& target, Index corner,
                                    Index pitch, Index last) {
    const Real alpha = Operands::real_part(target.alpha);
    const Real beta = Operands::real_part(target.beta);
    if (alpha != 1) for_each_vector([&](Index j, Index v) { sums[j][v] *= alpha; });
    if (beta == 0) return;
    const T* column = target.data + corner;
    for_each_vector([&](Index j, Index v) {
      sums[j][v] = S::multiply_add(S::splat(beta), S::load(column + row_of(v, last)), sums[j][v]);
      if (v == Down - 1) column += pitch;
    });
  }

  LOCKSTEP_INLINE static void store(const Sums& sums, T* column, Index pitch, Index last) {
    for_each_vector([&](Index j, Index v) {
      S::store(column + row_of(v, last), sums[j][v]);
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
