#pragma once

// The order in which a product is summed. It follows from shape and strides alone, never from
// threads or addresses, so all routes for a product give the same bits.

#include "kernels.hpp"

namespace lockstep::cpu {

/// What planning knows of a product.
struct ProductSummary {
  struct Operand {
    detail::Strides strides;
    int count;  ///< of terms, or of targets
  };

  Shape shape;
  Operand a;
  Operand b;
  Operand c;
  detail::Diagonals diagonals = {};  ///< of C

  template <class T>
  static ProductSummary of(const detail::Product<T>& p) {
    return {p.shape,
            {p.a.strides, p.a.count},
            {p.b.strides, p.b.count},
            {p.c.strides, p.c.count},
            p.c.diagonals};
  }

  [[nodiscard]] ProductSummary transposed() const {
    return {{shape.n, shape.m, shape.k},
            {b.strides.transposed(), b.count},
            {a.strides.transposed(), a.count},
            {c.strides.transposed(), c.count},
            diagonals.transposed()};
  }
};

struct Summation {
  enum class Style {
    tiles,   ///< the micro-kernel, on deep blocks
    stream,  ///< the same on a few columns of A at a time, which it reads once, from memory
    dots,    ///< the dot kernel
  };

  Style style;
  Index splits;       ///< parts of k that are summed separately, and then added in order
  Index split_depth;  ///< of each part but the last
  Index depth;        ///< inner indices that are summed in registers
};

inline constexpr Index max_splits = 64;
inline constexpr Index max_partial_bytes = Index{4} << 20;
inline constexpr Index max_dot_bytes = 32768;  ///< of the columns of B in one tile of dot products

/// Whether B^T A^T is the better way to compute A B.
bool runs_transposed(const Geometry& geometry, const ProductSummary& product);

Summation summation_for(const Geometry& geometry, const ProductSummary& product);

/// Entries from one column of a split's partial sums to the next.
inline Index partial_pitch(const Geometry& geometry, Index rows) {
  return round_up(rows, geometry.width);
}

}  // namespace lockstep::cpu
