#pragma once

// Small linear systems, each for one thread. No branch depends on the entries while a matrix is
// factored, so the threads of a warp stay together whichever rows their pivots are in.

#include <lockstep/dense/detail/contract/batch.hpp>
#include <lockstep/dense/detail/contract/lu/elimination.hpp>

namespace lockstep::detail::batched {

template <class T>
LOCKSTEP_INLINE Matrix<T> matrix_at(const Stored<T>& stored, Index matrix) {
  return {stored.data + matrix * stored.steps.matrix,
          stored.rows,
          stored.cols,
          {stored.steps.row, stored.steps.col}};
}

/// The first of the largest entries that it is shown.
template <class T>
struct FlatSearch {
  RealOf<T> size = -1;
  int row = 0;

  LOCKSTEP_INLINE void consider(T entry, int its_row) {
    const RealOf<T> its_size = lu::size_of(entry);
    const bool wins = lu::outranks(its_size, size);
    size = wins ? its_size : size;
    row = wins ? its_row : row;
  }

  /// Keeps the first column whose pivot is zero or not finite.
  LOCKSTEP_INLINE static int fault(int earlier, T pivot, int column) {
    return earlier == 0 && (pivot == T(0) || !lu::is_finite(pivot)) ? column + 1 : earlier;
  }
};

/// Looks left, so that it writes an entry only a few times. Returns the fault, as LAPACK's INFO.
template <class T>
LOCKSTEP_INLINE int factor_in_place(const Matrix<T>& a, const Matrix<int>& pivots) {
  const auto n = static_cast<int>(a.rows);
  int fault = 0;
  for (int j = 0; j < n; ++j) {
    FlatSearch<T> search;
    for (int i = 0; i < n; ++i) {
      T x = a(i, j);
      for (int l = 0; l < (i < j ? i : j); ++l) x = lu::less_product(x, a(i, l), a(l, j));
      a(i, j) = x;
      if (i >= j) search.consider(x, i);
    }
    pivots(j, 0) = search.row + 1;
    for (int l = 0; l < n; ++l) lu::exchange(a(j, l), a(search.row, l));
    fault = search.fault(fault, a(j, j), j);
    const lu::Divisor<T> divide = lu::by_pivot(a(j, j));
    for (int i = j + 1; i < n; ++i) a(i, j) = divide(a(i, j));
  }
  return fault;
}

/// The same for an order of at most `Most`, in registers. As those cannot be indexed, every row
/// below the pivot's takes part in the swap, by selection.
template <int Most, class T>
LOCKSTEP_INLINE int factor_in_registers(const Matrix<T>& a, const Matrix<int>& pivots) {
  const auto n = static_cast<int>(a.rows);
  T own[Most][Most];
  LOCKSTEP_UNROLL
  for (int e = 0; e < Most * Most; ++e) {
    own[e / Most][e % Most] = e / Most < n && e % Most < n ? a(e / Most, e % Most) : T(0);
  }
  int fault = 0;
  LOCKSTEP_UNROLL
  for (int j = 0; j < Most; ++j) {
    if (j >= n) break;
    FlatSearch<T> search;
    LOCKSTEP_UNROLL
    for (int i = j; i < Most; ++i) {
      if (i < n) search.consider(own[i][j], i);
    }
    pivots(j, 0) = search.row + 1;
    LOCKSTEP_UNROLL
    for (int i = j + 1; i < Most; ++i) {
      LOCKSTEP_UNROLL
      for (int l = 0; l < Most; ++l) {
        const T upper = own[j][l];
        own[j][l] = i == search.row ? own[i][l] : upper;
        own[i][l] = i == search.row ? upper : own[i][l];
      }
    }
    fault = search.fault(fault, own[j][j], j);
    const lu::Divisor<T> divide = lu::by_pivot(own[j][j]);
    LOCKSTEP_UNROLL
    for (int i = j + 1; i < Most; ++i) {
      if (i >= n) break;
      own[i][j] = divide(own[i][j]);
      LOCKSTEP_UNROLL
      for (int l = j + 1; l < Most; ++l) {
        own[i][l] = lu::less_product(own[i][l], own[i][j], own[j][l]);
      }
    }
  }
  LOCKSTEP_UNROLL
  for (int e = 0; e < Most * Most; ++e) {
    if (e / Most < n && e % Most < n) a(e / Most, e % Most) = own[e / Most][e % Most];
  }
  return fault;
}

/// `Most` is 0 for any order.
template <class T, int Most>
struct FactorKernel : BatchLu<T> {
  LOCKSTEP_INLINE void operator()(Index matrix) const {
    int& fault = *matrix_at(this->faults, matrix).data;
    if constexpr (Most > 0) {
      fault =
          factor_in_registers<Most>(matrix_at(this->a, matrix), matrix_at(this->pivots, matrix));
    } else {
      fault = factor_in_place(matrix_at(this->a, matrix), matrix_at(this->pivots, matrix));
    }
  }
};

template <class T>
struct BatchSolve {
  Op op;
  Stored<const T> factors;
  Stored<const int> pivots;
  Stored<T> b;

  /// One right-hand side of one system.
  LOCKSTEP_INLINE void operator()(Index task) const {
    const Index matrix = task % b.count;
    const Matrix<T> x = matrix_at(b, matrix).columns(task / b.count, 1);
    const Matrix<const int> rows = matrix_at(pivots, matrix);
    const auto swap = [&](Index i) {
      const Index other = rows(i, 0) - Index{1};
      lu::exchange(x(i, 0), x(other >= 0 && other < x.rows ? other : i, 0));  // never out of bounds
    };
    const bool is_plain = op == Op::none;
    const Matrix<const T> stored = matrix_at(factors, matrix);
    const Matrix<const T> a = is_plain ? stored : stored.transposed();
    const bool conjugates = op == Op::conjugate_transpose;

    for (Index i = 0; is_plain && i < x.rows; ++i) swap(i);
    lu::Substitution<T>::with({a, true, is_plain, conjugates}, x)(0);
    lu::Substitution<T>::with({a, false, !is_plain, conjugates}, x)(0);
    for (Index i = x.rows - 1; !is_plain && i >= 0; --i) swap(i);
  }
};

}  // namespace lockstep::detail::batched
