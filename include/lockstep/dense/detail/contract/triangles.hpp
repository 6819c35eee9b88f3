#pragma once

// The passes on triangles and diagonals that level 3, Cholesky and QR share.

#include <lockstep/dense/detail/contract/lu/elimination.hpp>

namespace lockstep::detail {

/// What a stored triangle implies for the other one.
enum class Structure : char { triangular, symmetric, hermitian };

/// |x|^2
template <class T>
LOCKSTEP_INLINE RealOf<T> square_of(T x) {
  return real_part(x * conjugate_if(true, x));
}

/// Writes out the whole matrix that a triangle, or a trapezoid, stands for.
template <class T>
struct Expansion {
  Matrix<T> to;
  lu::Triangle<T> from;
  Structure structure = Structure::triangular;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return to.rows * to.cols; }
  [[nodiscard]] LOCKSTEP_INLINE T entry(Index i, Index j) const {
    const bool is_hermitian = structure == Structure::hermitian;
    if (i == j && from.has_unit_diagonal) return T(1);
    if (i == j) return is_hermitian ? T(real_part(from(i, i))) : from(i, i);
    if ((i > j) == from.is_lower) return from(i, j);
    return structure == Structure::triangular ? T(0) : conjugate_if(is_hermitian, from(j, i));
  }
  LOCKSTEP_INLINE void operator()(Index task) const {
    to(task % to.rows, task / to.rows) = entry(task % to.rows, task / to.rows);
  }
};

/// Each entry of the diagonal becomes factor * its real part + addend.
template <class T>
struct RealDiagonal {
  Matrix<T> a;
  RealOf<T> factor = 1;
  RealOf<T> addend = 0;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return lesser(a.rows, a.cols); }
  LOCKSTEP_INLINE void operator()(Index i) const {
    a(i, i) = T(factor * real_part(a(i, i)) + addend);
  }
};

}  // namespace lockstep::detail
