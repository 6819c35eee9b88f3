#pragma once

// Solves and products with a triangle, written once above the back ends.

#include "dense/level3/blocks.hpp"

namespace lockstep::detail {

template <class T>
lu::Triangle<T> under(Op op, lu::Triangle<T> triangle) {
  triangle.conjugated = op == Op::conjugate_transpose || op == Op::conjugate;
  return transposes(op) ? triangle.transposed() : triangle;
}

/// What the letters of a call mean.
struct TriangularForm {
  bool from_left;
  bool is_lower;
  Op op;
  bool has_unit_diagonal;

  /// What acts on B from the left, or on its transpose.
  template <class T>
  [[nodiscard]] lu::Triangle<T> on_the_left(const Matrix<const T>& a) const {
    const lu::Triangle<T> triangle = under<T>(op, {a, is_lower, has_unit_diagonal});
    return from_left ? triangle : triangle.transposed();
  }
};

/// A triangle and the rows of B beside it, in the order of substitution: the top half first if it
/// is lower, and otherwise the bottom half.
template <class T>
struct TriangleHalves {
  TriangleHalves(const lu::Triangle<T>& triangle, const Matrix<T>& b, Index unit)
      : TriangleHalves(triangle, b, triangle.is_lower ? 0 : first_half(b.rows, unit),
                       triangle.is_lower ? first_half(b.rows, unit) : 0) {}

  Matrix<T> x1;
  Matrix<T> x2;
  lu::Triangle<T> first;
  lu::Triangle<T> second;
  OpMatrix<T> between;  ///< in the rows of the second, and the columns of the first

 private:
  TriangleHalves(const lu::Triangle<T>& triangle, const Matrix<T>& b, Index row1, Index row2)
      : x1(b.block(row1, 0, (row1 == 0 ? row2 : b.rows) - row1, b.cols)),
        x2(b.block(row2, 0, b.rows - x1.rows, b.cols)),
        first(triangle.part(row1, x1.rows)),
        second(triangle.part(row2, x2.rows)),
        between(triangle.a.block(row2, row1, x2.rows, x1.rows), triangle.conjugated) {}
};

/// B = inverse(triangle) B, for a context that has scratch memory.
template <class T>
void trsm(const Context<T>& context, const lu::Triangle<T>& triangle, const Matrix<T>& b);

// The BLAS's routines, without their checks.

template <class T>
void trsm(const Context<T>& context, const TriangularForm& form, T alpha, const Matrix<const T>& a,
          const Matrix<T>& b);

template <class T>
void trmm(const Context<T>& context, const TriangularForm& form, T alpha, const Matrix<const T>& a,
          const Matrix<T>& b);

}  // namespace lockstep::detail
