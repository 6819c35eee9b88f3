#pragma once

// The operations on blocks that trsm and the factorisations are written with. Arguments are not
// checked, and the work is queued.

#include <lockstep/dense/detail/contract/lu/engine.hpp>

namespace lockstep::detail {

/// A Context with the scratch memory that the leaf kernels need, to factor a matrix like `a` and
/// to solve with any. Copies of its base use the same memory.
template <class T>
class SolverContext : public Context<T> {
 public:
  explicit SolverContext(const Context<T>& callers, const Footprint& a = {});

  /// Room for a copy of the diagonal of `a`.
  [[nodiscard]] T* diagonal() const { return reinterpret_cast<T*>(lease_.data() + leaf_bytes_); }

 private:
  std::size_t leaf_bytes_;
  WorkspaceLease lease_;
};

/// The part of a product that gives a patch of C.
template <class T>
Product<T> part_of(const Product<T>& product, const Patch& patch) {
  return {{patch.rows, patch.cols, product.shape.k},
          product.a.from(patch.row, 0),
          product.b.from(0, patch.col),
          product.c.from(patch.row, patch.col)};
}

/// C -= A B
template <class T>
void subtract_product(const Context<T>& context, const Matrix<T>& c, const Matrix<const T>& a,
                      const Matrix<const T>& b, bool conjugates_a = false);

/// For extents that are positive.
template <class T>
void copy_block(const Context<T>& context, const Matrix<T>& to, const Matrix<const T>& from);

template <class T>
void scale_block(const Context<T>& context, const Matrix<T>& matrix, T factor);

/// About half, in whole units, so that every part starts where the kernels like it to.
inline Index first_half(Index extent, Index unit) { return ceil_div(extent, 2 * unit) * unit; }

}  // namespace lockstep::detail
