#pragma once

// The passes that iterative refinement adds: norms, and changes of precision.

#include <type_traits>

#include <lockstep/dense/detail/lu/arithmetic.hpp>
#include <lockstep/dense/detail/matrix.hpp>

namespace lockstep::detail::lu {

template <class T>
using SingleOf = std::conditional_t<is_complex<T>, Complex<float>, float>;

template <class To, class From>
LOCKSTEP_INLINE To converted(From x) {
  using Real = RealOf<To>;
  if constexpr (is_complex<To>) {
    return To(static_cast<Real>(x.re), static_cast<Real>(x.im));
  } else {
    return static_cast<Real>(x);
  }
}

/// Tasks that each take a few neighbouring entries of one row.
template <class T>
struct RowGroups {
  static constexpr Index width = 16;

  Matrix<T> a;

  [[nodiscard]] LOCKSTEP_INLINE Index per_row() const { return ceil_div(a.cols, width); }
  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return a.rows * per_row(); }

  template <class Visit>
  LOCKSTEP_INLINE void for_each(Index task, const Visit& visit) const {
    const Index i = task % a.rows;
    const Index first = task / a.rows * width;
    for (Index j = first; j < lesser(first + width, a.cols); ++j) visit(i, j);
  }
};

/// The sum or the greatest of the sizes in each group, as a dense, column-major matrix.
template <class T>
struct Fold : RowGroups<const T> {
  RealOf<T>* folded;
  bool adds;

  LOCKSTEP_INLINE void operator()(Index task) const {
    RealOf<T> result = 0;
    this->for_each(task, [&](Index i, Index j) {
      const RealOf<T> size = size_of(this->a(i, j));
      result = adds ? result + size : outranks(size, result) ? size : result;
    });
    folded[task] = result;
  }
};

/// What brings each column into the range of single precision.
struct ColumnScales {
  const double* sizes;
  Index step;  ///< 0 if the columns share one

  /// A power of two, so that it rounds nothing, with an inverse that is finite too.
  LOCKSTEP_INLINE double operator[](Index j) const {
    int exponent = 0;
    ::frexp(sizes[j * step], &exponent);
    return ::ldexp(1.0, exponent > 1000 ? -1000 : exponent < -1000 ? 1000 : -exponent);
  }
};

/// single = scales * a
template <class T>
struct Narrowing : RowGroups<const T> {
  Matrix<SingleOf<T>> single;
  ColumnScales scales;

  LOCKSTEP_INLINE void operator()(Index task) const {
    const double shared = scales[0];
    this->for_each(task, [&](Index i, Index j) {
      const T scale(static_cast<RealOf<T>>(scales.step == 0 ? shared : scales[j]));
      single(i, j) = converted<SingleOf<T>>(scaled(scale, this->a(i, j)));
    });
  }
};

/// Adds the solution of a scaled system to `a`.
template <class T>
struct Correction : RowGroups<T> {
  Matrix<const SingleOf<T>> single;
  ColumnScales of_matrix;
  ColumnScales of_residuals;

  LOCKSTEP_INLINE void operator()(Index task) const {
    this->for_each(task, [&](Index i, Index j) {
      const T scale(static_cast<RealOf<T>>(of_matrix[0] / of_residuals[j]));
      this->a(i, j) = this->a(i, j) + scaled(scale, converted<T>(single(i, j)));
    });
  }
};

}  // namespace lockstep::detail::lu
