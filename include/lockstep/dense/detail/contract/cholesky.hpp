#pragma once

// The steps of Cholesky's factorisation that are not products.

#include <cmath>

#include <lockstep/dense/detail/contract/triangles.hpp>

namespace lockstep::detail::cholesky {

/// A few columns of a lower triangle, from their diagonal down. A pivot that is not positive is
/// left on the diagonal as it is.
template <class T>
struct Leaf {
  Matrix<T> a;
  bool is_first;  ///< of its factorisation

  [[nodiscard]] LOCKSTEP_INLINE Matrix<T> top() const { return a.block(0, 0, a.cols, a.cols); }

  /// For the rows below the top, once that is factored.
  [[nodiscard]] lu::Substitution<T> below() const {
    return {{top().read_only(), true, false, true},
            a.block(a.cols, 0, a.rows - a.cols, a.cols).transposed()};
  }
};

/// Factors a small square in one task.
template <class T>
struct Square {
  Matrix<T> a;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return 1; }
  LOCKSTEP_INLINE void operator()(Index /*task*/) const {
    for (Index j = 0; j < a.cols; ++j) {
      RealOf<T> pivot = real_part(a(j, j));
      for (Index l = 0; l < j; ++l) pivot -= square_of(a(j, l));
      a(j, j) = T(pivot > 0 ? std::sqrt(pivot) : pivot);
      if (!(pivot > 0)) return;
      const T inverse(1 / real_part(a(j, j)));
      for (Index i = j + 1; i < a.rows; ++i) {
        T x = a(i, j);
        for (Index l = 0; l < j; ++l) x = lu::less_product(x, a(i, l), conjugate_if(true, a(j, l)));
        a(i, j) = scaled(inverse, x);
      }
    }
  }
};

/// From the upper triangle of a Gram matrix: the cosine between each column and each earlier one.
/// The rest is zero. Where a column's length cannot be trusted, they are infinite.
template <class T>
struct Cosines {
  Matrix<const T> gram;
  Matrix<T> cosines;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return gram.rows * gram.cols; }
  LOCKSTEP_INLINE void operator()(Index task) const {
    using Real = RealOf<T>;
    constexpr auto most = static_cast<Real>(sizeof(Real) == 4 ? 0x1p60 : 0x1p500);
    const Index i = task % gram.rows;
    const Index j = task / gram.rows;
    const Real first = real_part(gram(i, i));
    const Real second = real_part(gram(j, j));
    if (first >= 1 / most && first <= most && second >= 1 / most && second <= most) {
      cosines(i, j) = i < j ? scaled(T(1 / std::sqrt(first * second)), gram(i, j)) : T(0);
    } else {
      cosines(i, j) = T(static_cast<Real>(HUGE_VAL));
    }
  }
};

}  // namespace lockstep::detail::cholesky
