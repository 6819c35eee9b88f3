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

/// From the upper triangle of a Gram matrix: for each column, the sum of its squared cosines with
/// the earlier ones. It is infinite if the column's length cannot be trusted.
template <class T>
struct Cosines {
  Matrix<const T> gram;
  T* sums;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return gram.cols; }
  LOCKSTEP_INLINE void operator()(Index j) const {
    using Real = RealOf<T>;
    constexpr auto most = static_cast<Real>(sizeof(Real) == 4 ? 0x1p60 : 0x1p500);
    const auto is_moderate = [&](Index i) {
      return real_part(gram(i, i)) >= 1 / most && real_part(gram(i, i)) <= most;
    };
    Real sum = is_moderate(j) ? 0 : static_cast<Real>(HUGE_VAL);
    for (Index i = 0; i < j && is_moderate(j); ++i) {
      if (is_moderate(i)) sum += square_of(gram(i, j)) / real_part(gram(i, i) * gram(j, j));
    }
    sums[j] = T(sum);
  }
};

}  // namespace lockstep::detail::cholesky
