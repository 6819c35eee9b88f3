#pragma once

// Vectors with one matrix in each lane. That suits an interleaved batch, and serves any other.

#include <type_traits>

#include <lockstep/core/detail/vector.hpp>

#include "cpu/kernels.hpp"
#include "multiply.hpp"

namespace lockstep::cpu::batched {

/// The entries of a product lie far apart, often in one set of the cache and of the TLB. So they
/// are packed, for as many products at once as there is room for: a block of A, and then a few
/// columns of B at a time. They are also more streams than the hardware follows, so each group
/// prefetches the next.
template <class T, int VectorBytes>
class LaneGroup {
 public:
  static void multiply(const Batch<T>& batch) {
    const Index lines = detail::lesser(batch.extents.m, block_rows) + cols;
    const Index entries = lines * detail::lesser(batch.extents.k, block_depth);
    const Index size = lanes * (entries * longest_run <= room ? longest_run : room / entries);
    for (Index first = 0; first < batch.extents.count; first += size) {
      multiply_group(batch.slice(first, size));
    }
  }

 private:
  using Real = detail::RealOf<T>;
  static constexpr int parts = detail::parts_of<T>;
  static constexpr int lanes = VectorBytes / sizeof(Real);
  using V = detail::VectorOf<Real, lanes>;
  using Vector = typename V::Vector;
  using Entry = std::conditional_t<parts == 2, detail::Complex<Vector>, Vector>;

  static constexpr int rows = 2;  // of a tile
  static constexpr int cols = 4 / parts;
  static constexpr Index block_rows = 32 / parts;
  static constexpr Index block_depth = 32;
  static constexpr Index longest_run = 8 * line_bytes / VectorBytes;
  static constexpr Index room = (block_rows + cols) * block_depth * line_bytes / VectorBytes;

  static void multiply_group(Batch<T> batch) {
    const auto [count, m, n, k] = batch.extents;
    const Index vectors = detail::ceil_div(count, lanes);
    Entry packed[room];
    for (Index first = 0; first == 0 || first < k; first += block_depth) {
      const Index depth = detail::lesser(k - first, block_depth);
      for (Index row = 0; row < m; row += block_rows) {
        const Index height = detail::lesser(m - row, block_rows);
        Entry* const a = packed;
        Entry* const b = a + vectors * height * depth;
        pack(a, batch.a.from(0, row, first), count, height, depth);
        for (Index col = 0; col < n; col += cols) {
          const Index width = detail::lesser(n - col, cols);
          pack(b, batch.b.from(0, first, col).transposed(), count, width, depth);
          for (Index i = 0; i < height; i += rows) {
            for (Index v = 0; v < vectors; ++v) {
              const Extents tile{count - v * lanes, detail::lesser(height - i, rows), width, depth};
              multiply_tile(batch, tile, a + (v * height + i) * depth, b + v * width * depth,
                            batch.c.from(v * lanes, row + i, col));
            }
          }
        }
      }
      batch.beta = T(1);
    }
  }

  /// Each vector of products gets a matrix of `lines` x `depth` entries, stored by lines.
  [[gnu::noinline]] static void pack(Entry* packed, Stack<const T> from, Index count, Index lines,
                                     Index depth) {
    for (Index line = 0; line < lines; ++line) {
      for (Index k = 0; k < depth; ++k) {
        Entry* to = packed + line * depth + k;
        for (Index matrix = 0; matrix < count; matrix += lanes, to += lines * depth) {
          const T* const entry = from.at(matrix, line, k);
          prefetch_to_l2(entry + count * from.steps.matrix);
          *to = detail::conjugate_if(from.conjugated,
                                     gather(entry, from.steps.matrix, count - matrix));
        }
      }
    }
  }

  /// Entries beyond the edge repeat the last, and are not stored.
  LOCKSTEP_INLINE static void multiply_tile(const Batch<T>& batch, Extents tile, const Entry* a,
                                            const Entry* b, Stack<T> c) {
    Entry sums[cols][rows] = {};
    for (Index k = 0; k < tile.k; ++k) {
      LOCKSTEP_UNROLL
      for (int j = 0; j < cols; ++j) {
        const Entry right = b[detail::lesser(j, tile.n - 1) * tile.k + k];
        LOCKSTEP_UNROLL
        for (int i = 0; i < rows; ++i) {
          const Entry left = a[detail::lesser(i, tile.m - 1) * tile.k + k];
          sums[j][i] = detail::multiply_add(left, right, sums[j][i]);
        }
      }
    }
    LOCKSTEP_UNROLL
    for (int j = 0; j < cols; ++j) {
      LOCKSTEP_UNROLL
      for (int i = 0; i < rows; ++i) {
        if (i < tile.m && j < tile.n) update(batch, c.at(0, i, j), tile.count, sums[j][i]);
      }
    }
  }

  [[gnu::noinline]] static void update(const Batch<T>& batch, T* c, Index count, Entry sum) {
    const Index step = batch.c.steps.matrix;
    prefetch_to_l2(c + batch.extents.count * step);
    Entry value = scaled(batch.alpha, sum);
    if (batch.reads_c()) value = value + scaled(batch.beta, gather(c, step, count));
    if constexpr (parts == 1) {
      if (step == 1 && count >= lanes) return V::store_parts(c, value);
      for (Index lane = 0; lane < detail::lesser(count, lanes); ++lane) {
        c[lane * step] = value[lane];
      }
    } else {
      for (Index lane = 0; lane < detail::lesser(count, lanes); ++lane) {
        c[lane * step] = T(value.re[lane], value.im[lane]);
      }
    }
  }

  /// Lanes from `count` on repeat the last matrix.
  LOCKSTEP_INLINE static Entry gather(const T* entry, Index step, Index count) {
    if constexpr (parts == 1) {
      if (step == 1 && count >= lanes) return V::load_parts(entry);
      if (step == 0) return *entry - Vector{};
    }
    Real values[parts][lanes];
    for (Index lane = 0; lane < lanes; ++lane) {
      const auto* from =
          reinterpret_cast<const Real*>(entry + detail::lesser(lane, count - 1) * step);
      for (int part = 0; part < parts; ++part) values[part][lane] = from[part];
    }
    if constexpr (parts == 1) {
      return V::load_parts(values[0]);
    } else {
      return Entry(V::load_parts(values[0]), V::load_parts(values[1]));
    }
  }

  LOCKSTEP_INLINE static Entry scaled(T weight, Entry x) {
    if constexpr (parts == 2) {
      const Entry real(weight.re * x.re, weight.re * x.im);
      return weight.im == 0 ? real : real + Entry(-weight.im * x.im, weight.im * x.re);
    } else {
      return weight * x;
    }
  }
};

}  // namespace lockstep::cpu::batched
