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
  typename Unit<RealOf<T>>::Inverse in_units;
  T weights[plain_width];  ///< for the later columns
};

/// Makes reflector k, applies it to row k, and adds its column to T.
template <class T>
LOCKSTEP_INLINE Reflection<T> reflect_head(const Leaf<T>& leaf, Index k, const PlainDots<T>& dots) {
  const Matrix<T>& a = leaf.a;
  const Matrix<T>& t = leaf.t;
  const Reflector<T> reflector(a(k, k), dots.squares, dots.unit);
  Reflection<T> reflection{reflector.factor, dots.unit.inverse(), {}};
  T row[plain_width];
  T with_v[plain_width];
  T of_t[plain_width] = {};
  LOCKSTEP_UNROLL
  for (int j = 0; j < plain_width; ++j) {
    row[j] = j < a.cols ? a(k, j) : T(0);
    with_v[j] = reflector.dot(row[j], dots.with[j]);
    LOCKSTEP_UNROLL
    for (int i = 0; i <= j; ++i) {
      if (j < k) of_t[i] = lu::less_product(of_t[i], t(i, j), conjugate_if(true, with_v[j]));
    }
  }
  LOCKSTEP_UNROLL
  for (int j = 0; j < plain_width; ++j) {
    if (j < k) t(j, k) = reflector.tau * of_t[j];
    if (j <= k || j >= a.cols) continue;
    reflection.weights[j] = reflector.weight(with_v[j]);
    a(k, j) = row[j] - reflection.weights[j];
  }
  a(k, k) = T(reflector.beta);
  t(k, k) = reflector.tau;
  return reflection;
}

/// The scratch memory of a leaf's passes.
template <class T>
struct SweepState {
  static constexpr Index most_tasks = 512;

  Reflection<T> reflection;
  PlainDots<T> sums[most_tasks];
};

/// One pass over the rows: applies reflector k - 1, and makes the sums for reflector k, of those
/// two that exist.
template <class T>
struct Sweep {
  Matrix<T> a;
  Index k;
  SweepState<T>* state;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const {
    return lesser(ceil_div(a.rows, 512), SweepState<T>::most_tasks);
  }
  LOCKSTEP_INLINE void operator()(Index task) const { state->sums[task] = over(task, count()); }

  /// For every so many rows.
  [[nodiscard]] LOCKSTEP_INLINE PlainDots<T> over(Index first, Index step) const {
    const int headroom = headroom_for(a.rows);
    const Reflection<T> last = k > 0 ? state->reflection : Reflection<T>{};
    PlainDots<T> dots;
    for (Index i = k + first; i < a.rows; i += step) {
      T row[plain_width];
      LOCKSTEP_UNROLL
      for (int j = 0; j < plain_width; ++j) row[j] = j < a.cols ? a(i, j) : T(0);
      T v(0);
      T x(0);
      LOCKSTEP_UNROLL
      for (int j = 0; j < plain_width; ++j) {
        if (k > 0 && j >= k - 1 && j < a.cols) {
          if (j == k - 1) v = last.factor * last.in_units(row[j]);
          a(i, j) = row[j] = j == k - 1 ? v : lu::less_product(row[j], v, last.weights[j]);
        }
        if (j == k) x = row[j];
      }
      if (i > k && k < a.cols) dots.add_row(x, row, headroom);
    }
    return dots;
  }
};

/// Adds up a Sweep's sums, for reflect_head().
template <class T>
struct Head {
  Leaf<T> leaf;
  Sweep<T> sweep;

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return 1; }
  LOCKSTEP_INLINE void operator()(Index /*task*/) const { finish(over(0, 1)); }

  [[nodiscard]] LOCKSTEP_INLINE PlainDots<T> over(Index first, Index step) const {
    PlainDots<T> dots;
    for (Index task = first; task < sweep.count(); task += step) {
      dots.include(sweep.state->sums[task]);
    }
    return dots;
  }
  LOCKSTEP_INLINE void finish(const PlainDots<T>& dots) const {
    sweep.state->reflection = reflect_head(leaf, sweep.k, dots);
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
