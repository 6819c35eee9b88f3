#pragma once

#include "isa.hpp"

namespace lockstep::cpu {

/// Multiplies packed blocks, one register tile at a time. The arithmetic is always real.
template <const IsaTable& Table, class T>
class MicroKernel {
  using Real = detail::RealOf<T>;
  using Vector = typename VectorOf<Real, Table.vector_bytes>::type;
  static constexpr Index parts = detail::parts_of<T>;
  static constexpr Index lanes = Table.vector_bytes / sizeof(Real);
  static constexpr Index down = Table.vectors_down;
  static constexpr Index real_rows = down * lanes;
  static constexpr Index cache_line = 64 / sizeof(Real);

 public:
  static constexpr Index rows = real_rows / parts;
  static constexpr Index cols = Table.cols;

  static void multiply(const Real* a, const Real* b, detail::Shape shape,
                       const detail::Targets<T>& c) {
    const Index steps = shape.k * parts;
    const bool direct = takes_vectors(c);
    // A strip of B stays in L1 while the strips of A stream past it from L2.
    for (Index j = 0; j < shape.n; j += cols) {
      const Real* b_strip = b + j * steps;
      for (Index i = 0; i < shape.m; i += rows) {
        const Real* a_strip = a + i * parts * steps;
        if (direct && i + rows <= shape.m && j + cols <= shape.n) {
          whole_tile(a_strip, b_strip, steps, c, c.strides.offset(i, j));
        } else {
          any_tile(a_strip, b_strip, steps, c, i, j, shape);
        }
      }
    }
  }

 private:
  struct Tile {
    Vector sums[cols][down];
  };

  LOCKSTEP_INLINE static Real real_part(T z) { return reinterpret_cast<const Real*>(&z)[0]; }

  /// Whether the targets can be updated as columns of reals.
  static bool takes_vectors(const detail::Targets<T>& c) {
    bool real_weights = true;
    if constexpr (detail::is_complex<T>) {
      for (int t = 0; t < c.count; ++t) {
        real_weights = real_weights && c.blocks[t].alpha.im == 0 && c.blocks[t].beta.im == 0;
      }
    }
    return real_weights && c.strides.row == 1;
  }

  LOCKSTEP_INLINE static void accumulate(Tile& tile, const Real*& a, const Real*& b, Index steps) {
#pragma GCC unroll 4
    for (Index step = 0; step < steps; ++step, a += real_rows, b += cols) {
      if constexpr (Table.lookahead > 0) {
        LOCKSTEP_UNROLL
        for (Index i = 0; i < real_rows; i += cache_line) {
          __builtin_prefetch(a + Table.lookahead * real_rows + i);
        }
        __builtin_prefetch(b + Index{2} * Table.lookahead * cols);
      }
      LOCKSTEP_UNROLL
      for (Index j = 0; j < cols; ++j) {
        LOCKSTEP_UNROLL
        for (Index v = 0; v < down; ++v) {
          tile.sums[j][v] += *reinterpret_cast<const Vector*>(a + v * lanes) * b[j];
        }
      }
    }
  }

  LOCKSTEP_INLINE static Real* column(const detail::Targets<T>& c, int t, Index offset, Index j) {
    return reinterpret_cast<Real*>(c.blocks[t].data + offset + j * c.strides.col);
  }

  [[gnu::noinline]] static void whole_tile(const Real* a, const Real* b, Index steps,
                                           const detail::Targets<T>& c, Index offset) {
    // C is fetched a column at a time between stretches of arithmetic: all at once, the misses
    // would fill the queue that the loads of A also need.
    Tile tile = {};
    const Index stretch = steps / (2 * cols);
    for (Index j = 0; j < cols; ++j) {
      for (int t = 0; t < c.count; ++t) {
        const Real* entries = column(c, t, offset, j);
        for (Index i = 0; i < real_rows; i += cache_line) __builtin_prefetch(entries + i, 1, 2);
        __builtin_prefetch(entries + real_rows - 1, 1, 2);
      }
      accumulate(tile, a, b, stretch);
    }
    accumulate(tile, a, b, steps - cols * stretch);

    for (int t = 0; t < c.count; ++t) {
      const Real alpha = real_part(c.blocks[t].alpha);
      const Real beta = real_part(c.blocks[t].beta);
      LOCKSTEP_UNROLL
      for (Index j = 0; j < cols; ++j) {
        Real* entries = column(c, t, offset, j);
        LOCKSTEP_UNROLL
        for (Index v = 0; v < down; ++v) {
          Vector& out = *reinterpret_cast<Vector*>(entries + v * lanes);
          out = alpha * tile.sums[j][v] + (beta == 0 ? Vector{} : beta * out);
        }
      }
    }
  }

  [[gnu::noinline]] static void any_tile(const Real* a, const Real* b, Index steps,
                                         const detail::Targets<T>& c, Index i0, Index j0,
                                         detail::Shape shape) {
    Tile tile = {};
    accumulate(tile, a, b, steps);

    T entries[cols][rows];
    LOCKSTEP_UNROLL
    for (Index j = 0; j < cols; ++j) {
      LOCKSTEP_UNROLL
      for (Index v = 0; v < down; ++v) reinterpret_cast<Vector*>(entries[j])[v] = tile.sums[j][v];
    }
    const detail::Strides strides = c.strides;
    for (int t = 0; t < c.count; ++t) {
      const detail::Target<T> target = c.blocks[t];
      for (Index j = 0; j < detail::lesser(cols, shape.n - j0); ++j) {
        for (Index i = 0; i < detail::lesser(rows, shape.m - i0); ++i) {
          target.write(strides.offset(i0 + i, j0 + j), entries[j][i]);
        }
      }
    }
  }
};

}  // namespace lockstep::cpu
