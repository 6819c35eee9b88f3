#pragma once

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail::sparse {

/// For what no other thread will read, so that it does not push x out of a GPU's caches.
template <class T>
LOCKSTEP_INLINE T read_once(const T* address) {
#if defined(__CUDA_ARCH__)
  return __ldcs(address);
#else
  return *address;
#endif
}

/// y = alpha * A * x + beta * y, as one sum for each row.
template <class T, class Column, class Offset>
struct Product {
  using Scalar = T;

  const Offset* offsets;
  const Column* columns;
  const T* values;
  T alpha;
  const T* x;
  Index x_stride;
  T beta;
  T* y;
  Index y_stride;

  /// The same, with rows and entries counted from these. The offsets keep their values.
  [[nodiscard]] LOCKSTEP_INLINE Product from(Index row, Index entry) const {
    Product part = *this;
    part.offsets += row;
    part.y += row * y_stride;
    part.columns += entry;
    part.values += entry;
    return part;
  }

  [[nodiscard]] LOCKSTEP_INLINE Index begin(Index row) const { return offsets[row]; }
  [[nodiscard]] LOCKSTEP_INLINE Index end(Index row) const { return offsets[row + 1]; }

  [[nodiscard]] LOCKSTEP_INLINE T term(Index entry) const {
    return values[entry] * x[columns[entry] * x_stride];
  }
  [[nodiscard]] LOCKSTEP_INLINE T term_once(Index entry) const {
    return read_once(values + entry) * x[read_once(columns + entry) * x_stride];
  }

  LOCKSTEP_INLINE void finish(Index row, T sum) const {
    T& entry = y[row * y_stride];
    entry = beta == 0 ? alpha * sum : alpha * sum + beta * entry;
  }
};

/// The product for alpha = 0, which reads neither A nor x.
template <class AnyProduct>
struct ScaleOnly {
  AnyProduct product;

  LOCKSTEP_INLINE void operator()(Index row) const { product.finish(row, 0); }
};

}  // namespace lockstep::detail::sparse
