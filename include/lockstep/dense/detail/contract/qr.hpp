#pragma once

// The steps of Householder QR that are not products.

#include <lockstep/dense/detail/contract/reflector.hpp>

namespace lockstep::detail::qr {

/// A few columns from their diagonal down, which is no shorter than they are many. They are left as
/// by LAPACK, and the product of their reflectors is I - V T V^H.
template <class T>
struct Leaf {
  Matrix<T> a;
  Matrix<T> v;  ///< column-major, with its ones and zeros
  Matrix<T> t;  ///< its upper triangle, with tau on the diagonal
  Index first;  ///< the number of its first column

  [[nodiscard]] Expansion<T> expansion() const { return {v, {a.read_only(), true, true}}; }
};

/// Of the leaves that the passes below take.
inline constexpr int plain_width = 8;

template <class T>
using PlainDots = Dots<T, plain_width>;

/// What one reflector does to the rows below its diagonal.
template <class T>
struct Reflection {
  T factor;
  RealOf<T> inverse_unit;
  T weights[plain_width];  ///< for the later columns
};

/// Makes reflector k, applies it to row k, and adds its column to T.
template <class T>
LOCKSTEP_INLINE Reflection<T> reflect_head(const Leaf<T>& leaf, Index k, const PlainDots<T>& dots) {
  const Matrix<T>& a = leaf.a;
  const Matrix<T>& t = leaf.t;
  const Reflector<T> reflector(a(k, k), dots.squares, dots.unit);
  Reflection<T> reflection{reflector.factor, dots.unit.inverse(), {}};
  for (Index j = k + 1; j < a.cols; ++j) {
    reflection.weights[j] = reflector.weight(reflector.dot(a(k, j), dots.with[j]));
    a(k, j) = a(k, j) - reflection.weights[j];
  }
  for (Index i = 0; i < k; ++i) {
    T sum(0);
    for (Index l = i; l < k; ++l) {
      sum =
          lu::less_product(sum, t(i, l), conjugate_if(true, reflector.dot(a(k, l), dots.with[l])));
    }
    t(i, k) = reflector.tau * sum;
  }
  a(k, k) = T(reflector.beta);
  t(k, k) = reflector.tau;
  return reflection;
}

/// The scratch memory of a leaf's passes. Many tasks share out the rows, and their sums are added
/// in a tree.
template <class T>
struct SumTree {
  static constexpr Index rows_per_task = 16;
  static constexpr Index most_tasks = 32768;
  static constexpr Index fan_in = 32;

  Reflection<T> reflection;

  static Index tasks_for(Index rows) { return lesser(ceil_div(rows, rows_per_task), most_tasks); }
  static std::size_t bytes_for(Index rows) {
    return sizeof(SumTree) + tasks_for(rows) * sizeof(PlainDots<T>);
  }
  [[nodiscard]] LOCKSTEP_INLINE PlainDots<T>* sums() {
    return reinterpret_cast<PlainDots<T>*>(this + 1);
  }
};

/// The sums for reflector k, over every so many rows.
template <class T>
struct RowSums {
  Matrix<T> a;
  Index k;
  Index tasks;
  SumTree<T>* tree;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return tasks; }
  LOCKSTEP_INLINE void operator()(Index task) const {
    PlainDots<T> dots;
    for (Index i = k + 1 + task; i < a.rows; i += tasks) {
      dots.unit = dots.unit.joined(Unit<RealOf<T>>::of(a(i, k)));
    }
    for (Index i = k + 1 + task; i < a.rows; i += tasks) {
      const T y = conjugate_if(true, scaled(T(dots.unit.inverse()), a(i, k)));
      dots.squares += square_of(y);
      LOCKSTEP_UNROLL
      for (int j = 0; j < plain_width; ++j) {
        if (j < a.cols) dots.with[j] = multiply_add(y, a(i, j), dots.with[j]);
      }
    }
    tree->sums()[task] = dots;
  }
};

/// One level of the tree, which leaves count() sums. The last goes on to reflect_head().
template <class T>
struct TreeLevel {
  Leaf<T> leaf;
  Index k;
  Index sums;
  SumTree<T>* tree;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return ceil_div(sums, SumTree<T>::fan_in); }
  LOCKSTEP_INLINE void operator()(Index task) const {
    PlainDots<T> dots;
    for (Index other = task; other < sums; other += count()) dots.include(tree->sums()[other]);
    tree->sums()[task] = dots;
    if (count() == 1) tree->reflection = reflect_head(leaf, k, dots);
  }
};

/// Applies reflector k to the rows below its diagonal.
template <class T>
struct RowReflections {
  Matrix<T> a;
  Index k;
  const Reflection<T>* reflection;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return a.rows - k - 1; }
  LOCKSTEP_INLINE void operator()(Index task) const {
    const Index i = k + 1 + task;
    const T v = reflection->factor * scaled(T(reflection->inverse_unit), a(i, k));
    a(i, k) = v;
    for (Index j = k + 1; j < a.cols; ++j) {
      a(i, j) = lu::less_product(a(i, j), v, reflection->weights[j]);
    }
  }
};

/// From V^H V and tau: the blocks of T, of `width` columns, that lie on its diagonal.
template <class T>
struct DiagonalBlocks {
  Matrix<T> t;
  Matrix<const T> gram;
  Matrix<const T> tau;
  Index width;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return t.rows; }
  LOCKSTEP_INLINE void operator()(Index i) const {
    t(i, i) = tau(i, 0);
    for (Index k = i + 1; k < lesser(round_up(i + 1, width), t.cols); ++k) {
      T sum(0);
      for (Index l = i; l < k; ++l) sum = lu::less_product(sum, t(i, l), gram(l, k));
      t(i, k) = tau(k, 0) * sum;
    }
  }
};

}  // namespace lockstep::detail::qr
