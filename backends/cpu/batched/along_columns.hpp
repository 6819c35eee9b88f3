#pragma once

// Vectors that run down the columns of one matrix, for a C whose rows are adjacent.

#include <utility>

#include <lockstep/core/detail/vector.hpp>

#include "cpu/kernels.hpp"
#include "multiply.hpp"
#include "prefetcher.hpp"

namespace lockstep::cpu::batched {

/// The most steps of an A that has to be packed.
inline constexpr Index packed_depth = 256;

/// The most vectors down a band, as the registers allow.
template <int VectorBytes>
inline constexpr int most_down = VectorBytes == 64 ? 4 : 3;

/// A band of rows, as `Down` vectors of `Height` entries. The last vector overlaps the one before
/// as far as it has to, so no size needs a mask and nothing past an edge is touched.
template <class T, int VectorBytes, int Height, int Down>
class Band {
  using Real = detail::RealOf<T>;
  static constexpr int parts = detail::parts_of<T>;
  static constexpr int lanes = Height * parts;
  static constexpr int cols = 4 / parts;
  static constexpr Index most_rows = Index{Down} * Height;
  using V = detail::VectorOf<Real, lanes>;
  using Vector = typename V::Vector;

 public:
  [[gnu::noinline]] static void multiply(const Batch<T>& given, Index row, Index rows) {
    const Batch<T> batch = given;  // which no store through a pointer can change
    const bool packs = batch.a.steps.row != 1;
    alignas(line_bytes) T packed[packed_depth * most_rows];
    const auto [count, m, n, k] = batch.extents;
    const Prefetcher::Share share{row, rows, m, detail::ceil_div(n, cols) * k};
    Prefetcher ahead[] = {{batch.a, m, k, share}, {batch.b, k, n, share}, {batch.c, m, n, share}};
    for (Index matrix = 0; matrix < count; ++matrix) {
      LOCKSTEP_UNROLL
      for (Prefetcher& operand : ahead) operand.begin_product();
      const T* const a = batch.a.at(matrix, row, 0);
      if (packs && (matrix == 0 || batch.a.steps.matrix != 0)) pack(packed, batch, a, rows);
      for (Index col = 0; col < n; col += cols) {
        multiply_tile(batch, packs ? packed : a, packs ? most_rows : batch.a.steps.col,
                      {matrix, row, col, rows - Height}, ahead);
      }
    }
  }

 private:
  struct Place {
    Index matrix;
    Index row;
    Index col;
    Index last_start;

    /// The row of the band at which a vector starts.
    [[nodiscard]] LOCKSTEP_INLINE Index start(int v) const {
      return v == Down - 1 ? last_start : Index{v} * Height;
    }
  };

  LOCKSTEP_INLINE static void pack(T* packed, const Batch<T>& batch, const T* a, Index rows) {
    for (Index i = 0; i < rows; ++i) {
      for (Index k = 0; k < batch.extents.k; ++k) {
        packed[i + k * most_rows] = a[i * batch.a.steps.row + k * batch.a.steps.col];
      }
    }
  }

  /// Columns beyond the edge repeat the last, and are not stored.
  LOCKSTEP_INLINE static void multiply_tile(const Batch<T>& batch, const T* a, Index a_step,
                                            Place at, Prefetcher (&ahead)[3]) {
    const Index last = batch.extents.n - 1 - at.col;
    const T* b[cols];
    LOCKSTEP_UNROLL
    for (int j = 0; j < cols; ++j) {
      b[j] = batch.b.at(at.matrix, 0, at.col + detail::lesser(j, last));
    }

    Vector sums[cols][Down][parts] = {};  // of A times each part of B
    for (Index k = 0; k < batch.extents.k; ++k) {
      if constexpr (Height * sizeof(T) == VectorBytes) {
        LOCKSTEP_UNROLL
        for (Prefetcher& operand : ahead) operand.step();
      }
      LOCKSTEP_UNROLL
      for (int j = 0; j < cols; ++j) {
        LOCKSTEP_UNROLL
        for (int part = 0; part < parts; ++part) {
          const Real factor = reinterpret_cast<const Real*>(b[j] + k * batch.b.steps.row)[part];
          LOCKSTEP_UNROLL
          for (int v = 0; v < Down; ++v) {
            sums[j][v][part] += V::load_parts(a + k * a_step + at.start(v)) * factor;
          }
        }
      }
    }

    LOCKSTEP_UNROLL
    for (int j = 0; j < cols; ++j) {
      if (j > last) break;
      T* const c = batch.c.at(at.matrix, at.row, at.col + j);
      Vector column[Down];  // all loaded before one is stored, as they may overlap
      LOCKSTEP_UNROLL
      for (int v = 0; v < Down; ++v) column[v] = updated(batch, c + at.start(v), sums[j][v]);
      LOCKSTEP_UNROLL
      for (int v = 0; v < Down; ++v) V::store_parts(c + at.start(v), column[v]);
    }
  }

  LOCKSTEP_INLINE static Vector updated(const Batch<T>& batch, const T* c,
                                        const Vector (&sums)[parts]) {
    Vector product = sums[0];
    if constexpr (parts == 2) {
      // conj(A) B is conj(A conj(B)).
      const bool minus = batch.a.conjugated != batch.b.conjugated;
      product += times_i(minus ? -sums[1] : sums[1]);
      if (batch.a.conjugated) product *= alternating(1, -1);
    }
    product = scaled(batch.alpha, product);
    return batch.reads_c() ? product + scaled(batch.beta, V::load_parts(c)) : product;
  }

  LOCKSTEP_INLINE static Vector scaled(T weight, Vector x) {
    if constexpr (parts == 2) {
      return weight.im == 0 ? weight.re * x : weight.re * x + weight.im * times_i(x);
    } else {
      return weight * x;
    }
  }

  LOCKSTEP_INLINE static Vector times_i(Vector x) {
    return swapped_pairs(x, std::make_integer_sequence<int, lanes>()) * alternating(-1, 1);
  }

  template <int... Lane>
  LOCKSTEP_INLINE static Vector swapped_pairs(Vector x, std::integer_sequence<int, Lane...>) {
    return Vector{x[Lane ^ 1]...};
  }

  LOCKSTEP_INLINE static Vector alternating(Real even, Real odd) {
    Vector result = {};
    LOCKSTEP_UNROLL
    for (int lane = 0; lane < lanes; ++lane) result[lane] = lane % 2 == 0 ? even : odd;
    return result;
  }
};

/// Covers the rows with the fewest vectors, of the greatest height that fits.
template <class T, int VectorBytes, int Height = VectorBytes / sizeof(T)>
void multiply_in_bands(const Batch<T>& batch) {
  const Index m = batch.extents.m;
  if constexpr (Height > 1) {
    if (m <= Height) return multiply_in_bands<T, VectorBytes, Height / 2>(batch);
  }
  if constexpr (Height * sizeof(T) < VectorBytes) {
    Band<T, VectorBytes, Height, 2>::multiply(batch, 0, m);
  } else {
    constexpr int most = most_down<VectorBytes>;
    for (Index row = 0; row < m;) {
      const Index left = detail::ceil_div(m - row, Height);
      const Index down = left == most + 1 ? 2 : detail::lesser(left, most);  // never leave one
      const auto band = down <= 2   ? Band<T, VectorBytes, Height, 2>::multiply
                        : down == 3 ? Band<T, VectorBytes, Height, 3>::multiply
                                    : Band<T, VectorBytes, Height, most>::multiply;
      band(batch, row, detail::lesser(m - row, down * Height));
      row += down * Height;
    }
  }
}

}  // namespace lockstep::cpu::batched
