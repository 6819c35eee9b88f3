#pragma once

// Batches of small matrices as pointers and strides.

#include <type_traits>

#include <lockstep/core/detail/index.hpp>
#include <lockstep/core/detail/matrix.hpp>
#include <lockstep/core/detail/scalar.hpp>

namespace lockstep::detail::batched {

/// Distances in elements. A matrix that the whole batch shares has `matrix` = 0.
struct Steps {
  Index matrix;
  Index row;
  Index col;

  /// Whether a matrix has adjacent rows or columns.
  [[nodiscard]] bool is_compact() const { return row == 1 || col == 1; }
};

/// One operand of every product.
template <class T>
struct Stack {
  T* data;
  Steps steps;
  bool conjugated;

  [[nodiscard]] LOCKSTEP_INLINE T* at(Index matrix, Index i, Index j) const {
    return data + (matrix * steps.matrix + i * steps.row + j * steps.col);
  }
  [[nodiscard]] LOCKSTEP_INLINE std::remove_const_t<T> value(Index matrix, Index i, Index j) const {
    return conjugate_if(conjugated, *at(matrix, i, j));
  }
  [[nodiscard]] LOCKSTEP_INLINE Stack from(Index matrix, Index i = 0, Index j = 0) const {
    return {at(matrix, i, j), steps, conjugated};
  }
  [[nodiscard]] LOCKSTEP_INLINE Stack transposed() const {
    return {data, {steps.matrix, steps.col, steps.row}, conjugated};
  }
};

/// Matrices as the caller stores them. One that is shared counts as many, all in one place.
template <class T>
struct Stored {
  T* data;
  Index count;
  Index rows;
  Index cols;
  Steps steps;

  [[nodiscard]] Footprint footprint() const {
    return {data, sizeof(T), rows, steps.row, cols, steps.col, count, steps.matrix};
  }
  [[nodiscard]] LOCKSTEP_INLINE Stack<T> under(Op op) const {
    const Stack<T> stack{data, steps, op == Op::conjugate_transpose || op == Op::conjugate};
    return op == Op::none || op == Op::conjugate ? stack : stack.transposed();
  }

  LOCKSTEP_INLINE Matrix<T> operator[](Index matrix) const {
    return {data + matrix * steps.matrix, rows, cols, {steps.row, steps.col}};
  }

  /// Whether neighbours in memory belong to different matrices, as in a LayoutLeft View.
  [[nodiscard]] LOCKSTEP_INLINE bool is_interleaved() const {
    const auto is_farther = [&](Index extent, Index step) {
      return extent == 1 || steps.matrix < (step < 0 ? -step : step);
    };
    return count > 1 && is_farther(rows, steps.row) && is_farther(cols, steps.col);
  }

  /// At most `most` matrices, from `first` on.
  [[nodiscard]] Stored slice(Index first, Index most) const {
    return {data + first * steps.matrix, lesser(most, count - first), rows, cols, steps};
  }
  [[nodiscard]] Stored block(Index i, Index j, Index height, Index width) const {
    return {data + i * steps.row + j * steps.col, count, height, width, steps};
  }
  [[nodiscard]] Stored<const T> read_only() const { return {data, count, rows, cols, steps}; }
  [[nodiscard]] LOCKSTEP_INLINE Stored transposed() const {
    return {data, count, cols, rows, {steps.matrix, steps.col, steps.row}};
  }
  /// With the last row first, or the last entry.
  [[nodiscard]] LOCKSTEP_INLINE Stored upside_down() const {
    return {
        data + (rows - 1) * steps.row, count, rows, cols, {steps.matrix, -steps.row, steps.col}};
  }
  [[nodiscard]] LOCKSTEP_INLINE Stored reversed() const {
    return upside_down().transposed().upside_down().transposed();
  }
};

/// `count` products of an m x k and a k x n matrix.
struct Extents {
  Index count;
  Index m;
  Index n;
  Index k;
};

/// C = alpha A B + beta C, for each matrix of the stacks.
template <class T>
struct Batch {
  Extents extents;
  T alpha;
  Stack<const T> a;
  Stack<const T> b;
  T beta;
  Stack<T> c;

  [[nodiscard]] LOCKSTEP_INLINE bool reads_c() const { return !(beta == T(0)); }

  /// The new value of an entry of C, given that entry of A B.
  [[nodiscard]] LOCKSTEP_INLINE T updated(const T* entry, T sum) const {
    return reads_c() ? scaled(alpha, sum) + scaled(beta, *entry) : scaled(alpha, sum);
  }

  /// At most `count` products, from `first` on.
  [[nodiscard]] LOCKSTEP_INLINE Batch slice(Index first, Index count) const {
    const Extents part{lesser(count, extents.count - first), extents.m, extents.n, extents.k};
    return {part, alpha, a.from(first), b.from(first), beta, c.from(first)};
  }

  [[nodiscard]] bool is_interleaved() const {
    return Stored<T>{c.data, extents.count, extents.m, extents.n, c.steps}.is_interleaved();
  }

  [[nodiscard]] bool is_compact() const {
    return a.steps.is_compact() && b.steps.is_compact() && c.steps.is_compact();
  }

  /// The same work, as C^T = B^T A^T.
  [[nodiscard]] Batch transposed() const {
    const Extents swapped{extents.count, extents.n, extents.m, extents.k};
    return {swapped, alpha, b.transposed(), a.transposed(), beta, c.transposed()};
  }

  /// The way that kernels like: with C's rows closer than its columns.
  [[nodiscard]] Batch oriented() const {
    const bool by_rows = extents.n > 1 && (extents.m == 1 || c.steps.col < c.steps.row);
    return by_rows ? transposed() : *this;
  }
};

}  // namespace lockstep::detail::batched
