#pragma once

#include <cmath>

#include "cpu/leaves/division.hpp"
#include "cpu/leaves/trsv.hpp"
#include "cpu/simd.hpp"

namespace lockstep::cpu::leaves {

/// Small triangles. Vectors run along lines of a buffer, each of which loses multiples of the
/// earlier ones: a line holds one unknown of several right-hand sides, or one column of Cholesky's
/// factor.
template <const IsaTable& Table, class T>
class TriangleKernels {
  using S = Simd<Table, T>;
  using Vector = typename S::Vector;
  using Substitution = detail::lu::Substitution<T>;
  using Square = T[most_order<T>][most_order<T>];  ///< by columns

  static constexpr Index run = 2 * S::width;
  static constexpr Index lines_at_once = Table.vector_bytes == 64 ? 8 : 4;

 public:
  static void solve(const Substitution& substitution) {
    if constexpr (!detail::is_complex<T>) {
      if (substitution.b.cols == 1) return TrsvKernel<Table, T>::solve(substitution);
    }
    solve_groups(substitution, [&](Index i, T* line, Index length) {
      if (substitution.lower.has_unit_diagonal) return;
      const detail::lu::Divisor<T> divide(substitution.lower(i, i));
      if (detail::lu::size_of(divide.value) > 0) return divide_all<Table>(line, length, divide);
      for (Index j = 0; j < length; ++j) line[j] = detail::lu::unknown_of(line[j], divide);
    });
  }

  /// The inverse of a square root is never subnormal.
  static void solve_below(const Substitution& substitution) {
    typename S::Real inverses[most_order<T>];
    for (Index i = 0; i < substitution.b.rows; ++i) {
      inverses[i] = 1 / detail::real_part(substitution.lower(i, i));
    }
    solve_groups(substitution,
                 [&](Index i, T* line, Index length) { scale(line, length, inverses[i]); });
  }

  static bool factor_square(const Matrix<T>& a) {
    const Index n = a.cols;
    const Index end = round_up(n, run);
    alignas(line_bytes) Square columns;
    for (Index j = 0; j < n; ++j) {
      for (Index i = 0; i < end; i += S::width) S::store(&columns[j][i], Vector{});
      for (Index i = j; i < n; ++i) columns[j][i] = a(i, j);
    }
    for (Index j = 0; j < n; ++j) {
      const Index top = j / run * run;
      prepare_line<true, most_order<T>>(&columns[0][top], end - top, j, n, columns);
      const auto pivot = detail::real_part(columns[j][j]);
      a(j, j) = T(pivot > 0 ? std::sqrt(pivot) : pivot);
      if (!(pivot > 0)) return false;
      for (Index i = top; i <= j; ++i) columns[j][i] = T(0);  // so that no unused entry overflows
      scale(&columns[j][top], end - top, 1 / detail::real_part(a(j, j)));
      for (Index i = j + 1; i < n; ++i) a(i, j) = columns[j][i];
    }
    return true;
  }

 private:
  template <class Divide>
  LOCKSTEP_INLINE static void solve_groups(const Substitution& substitution, const Divide& divide) {
    const auto& [lower, b] = substitution;
    constexpr Index pitch = sides_per_group<T>;
    alignas(line_bytes) Square columns;
    alignas(line_bytes) T lines[most_order<T>][pitch];
    for (Index l = 0; l < b.rows; ++l) {
      for (Index i = l + 1; i < b.rows; ++i) columns[l][i] = lower(i, l);
    }
    for (Index first = 0; first < b.cols; first += pitch) {
      const Matrix<T> sides = b.columns(first, lesser(pitch, b.cols - first));
      const Index length = round_up(sides.cols, run);
      const Matrix<T> buffer{lines[0], sides.rows, sides.cols, {pitch, 1}};
      copy(buffer, sides);
      // Zeros could meet an Inf, and stop a program that traps invalid operations.
      for (Index j = sides.cols; j < length; ++j) copy(buffer.columns(j, 1), buffer.columns(0, 1));
      for (Index i = 0; i < b.rows; ++i) {
        prepare_line<false, pitch>(lines[0], length, i, b.rows, columns);
        divide(i, lines[i], length);
      }
      copy(sides, buffer);
    }
  }

  LOCKSTEP_INLINE static void copy(const Matrix<T> to, const Matrix<T> from) {
    const Index whole =
        to.strides.col == 1 && from.strides.col == 1 ? to.cols / S::width * S::width : 0;
    for (Index i = 0; i < to.rows && whole > 0; ++i) {
      for (Index j = 0; j < whole; j += S::width) S::store(&to(i, 0) + j, S::load(&from(i, 0) + j));
    }
    for (Index j = whole; j < to.cols; ++j) {
#pragma GCC unroll 4
      for (Index i = 0; i < to.rows; ++i) to(i, j) = from(i, j);
    }
  }

  LOCKSTEP_INLINE static void scale(T* line, Index length, typename S::Real factor) {
    for (Index j = 0; j < length; j += S::width) S::store(line + j, S::load(line + j) * factor);
  }

  /// Takes the earlier lines out of line i of n. Most of that is done for several lines at once.
  template <bool Conjugates, Index Pitch>
  LOCKSTEP_INLINE static void prepare_line(T* lines, Index length, Index i, Index n,
                                           const Square& factors) {
    const Index block = i / lines_at_once * lines_at_once;
    const bool is_whole = block + lines_at_once <= n;
    for (Index j = 0; j < length && i > 0; j += run) {
      if (is_whole && i == block) {
        subtract<Conjugates, Pitch, lines_at_once>(lines + j, i, 0, factors);
      } else {
        subtract<Conjugates, Pitch, 1>(lines + j, i, is_whole ? block : 0, factors);
      }
    }
  }

  /// A run of Count lines from i on loses its multiples of the lines from `first` up to i.
  template <bool Conjugates, Index Pitch, Index Count>
  LOCKSTEP_INLINE static void subtract(T* lines, Index i, Index first, const Square& factors) {
    const auto place = [&](Index x) { return lines + (i + x / 2) * Pitch + x % 2 * S::width; };
    Vector sums[2 * Count];
    LOCKSTEP_UNROLL
    for (Index x = 0; x < 2 * Count; ++x) sums[x] = S::load(place(x));
    for (Index l = first; l < i; ++l) {
      const Vector known[] = {S::load(lines + l * Pitch), S::load(lines + l * Pitch + S::width)};
      LOCKSTEP_UNROLL
      for (Index x = 0; x < 2 * Count; ++x) {
        const T factor = factors[l][i + x / 2];
        sums[x] -= known[x % 2] * detail::real_part(factor);
        if constexpr (detail::is_complex<T>) {
          const Vector signs = Conjugates ? S::alternate(1, -1) : S::alternate(-1, 1);
          sums[x] -= S::swapped(known[x % 2]) * signs * factor.im;
        }
      }
    }
    LOCKSTEP_UNROLL
    for (Index x = 0; x < 2 * Count; ++x) S::store(place(x), sums[x]);
  }
};

}  // namespace lockstep::cpu::leaves
