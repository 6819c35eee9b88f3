// Compiled once per instruction set. The loops are plain, and shaped for the compiler's vectoriser.

#include "cpu/lu/kernels.hpp"

#include <cstdint>
#include <cstdlib>
#include <type_traits>

#include "cpu/isa.hpp"

namespace lockstep::cpu::lu {
namespace {

using detail::Matrix;
using detail::lu::less_product;
using detail::lu::rank_as_pivot;

/// Applies the earlier columns to column j from the diagonal down, and returns the pivot's row.
template <class T>
Index update_and_search(const Matrix<T>& a, Index j) {
  constexpr Index stretch = 2048 / sizeof(T);  // which stays in the first cache
  T* const __restrict column = &a(0, j);
  decltype(rank_as_pivot(T())) best = -1;
  Index best_begin = j;
  for (Index begin = j; begin < a.rows; begin += stretch) {
    const Index end = lesser(begin + stretch, a.rows);
    for (Index l = 0; l < j; ++l) {
      const T* const __restrict earlier = &a(0, l);
      const T factor = column[l];
      for (Index i = begin; i < end; ++i) column[i] = less_product(column[i], earlier[i], factor);
    }
    auto highest = best;
    for (Index i = begin; i < end; ++i) {
      const auto rank = rank_as_pivot(column[i]);
      highest = rank > highest ? rank : highest;
    }
    if (highest > best) best_begin = begin;
    best = highest;
  }
  Index row = best_begin;
  while (row + 1 < a.rows && rank_as_pivot(column[row]) != best) ++row;
  return row;
}

/// A call for the rare complex number that needs one would keep the whole loop from being
/// vectorised.
template <class T>
void divide_all(T* entries, Index count, const detail::lu::Divisor<T> divide) {
  if constexpr (detail::is_complex<T>) {
    Index suited = 0;
    for (Index i = 0; i < count; ++i) suited += divide.suits(entries[i]) ? 1 : 0;
    if (suited == count) {
      for (Index i = 0; i < count; ++i) entries[i] = divide.by_smith(entries[i]);
      return;
    }
  }
  for (Index i = 0; i < count; ++i) entries[i] = divide(entries[i]);
}

/// Looks left, so that each column is written once.
template <class T>
void factor(const Matrix<T>& a, int* pivots, Index first_row) {
  for (Index j = 0; j < a.cols; ++j) {
    T* const column = &a(0, j);
    for (Index i = 1; i < j; ++i) {
      for (Index l = 0; l < i; ++l) column[i] = less_product(column[i], a(i, l), column[l]);
    }
    const Index row = update_and_search(a, j);
    pivots[j] = static_cast<int>(first_row + row + 1);
    for (Index l = 0; l < a.cols; ++l) detail::lu::exchange(a(j, l), a(row, l));
    divide_all(column + j + 1, a.rows - j - 1, detail::lu::by_pivot(column[j]));
  }
}

/// One right-hand side. Vectors run along the triangle's columns or rows, whichever are contiguous,
/// and so do the unknowns: backwards, for an upper triangle that is read from its last entry.
template <class T>
void solve_vector(const detail::lu::Substitution<T>& substitution) {
  const auto& [lower, b] = substitution;
  const Index n = b.rows;
  const auto [down, right] = lower.a.strides;
  const bool by_columns = std::abs(down) <= std::abs(right);
  const Index step = by_columns ? down : right;
  T unknowns[most_order_for_vector];
  const auto place = [&](Index i) { return step < 0 ? n - 1 - i : i; };
  for (Index i = 0; i < n; ++i) unknowns[place(i)] = b(i, 0);

  const auto sweep = [&](auto distance) {
    for (Index k = 0; k < n; ++k) {
      const Index count = by_columns ? n - 1 - k : k;
      const Index first = by_columns ? (step < 0 ? n - 1 : k + 1) : (step < 0 ? k - 1 : 0);
      const T* const __restrict line = count == 0   ? nullptr
                                       : by_columns ? &lower.a(first, k)
                                                    : &lower.a(k, first);
      T* const __restrict others = unknowns + place(first);
      T x = unknowns[place(k)];
      if (!by_columns) {
        T sum = 0;
#pragma omp simd reduction(+ : sum)
        for (Index e = 0; e < count; ++e) sum += line[e * distance] * others[e];
        x -= sum;
      }
      if (!lower.has_unit_diagonal) {
        x = detail::lu::unknown_of(x, detail::lu::Divisor<T>(lower(k, k)));
      }
      b(k, 0) = unknowns[place(k)] = x;
      for (Index e = 0; by_columns && e < count; ++e) others[e] -= line[e * distance] * x;
    }
  };
  std::abs(step) == 1 ? sweep(std::integral_constant<Index, 1>{}) : sweep(std::abs(step));
}

/// Vectors run across the right-hand sides, a few of which are gathered at a time.
template <class T>
void solve(const detail::lu::Substitution<T>& substitution) {
  constexpr Index width = 256 / sizeof(T);
  const auto& [lower, b] = substitution;
  if constexpr (!detail::is_complex<T>) {
    if (b.cols == 1) return solve_vector(substitution);
  }
  T solved[most_order][width];
  for (Index first = 0; first < b.cols; first += width) {
    const Index count = lesser(width, b.cols - first);
    for (Index j = 0; j < count; ++j) {
      for (Index i = 0; i < b.rows; ++i) solved[i][j] = b(i, first + j);
    }
    for (Index i = 0; i < b.rows; ++i) {
      T* const __restrict x = solved[i];
      for (Index l = 0; l < i; ++l) {
        const T* const __restrict known = solved[l];
        const T factor = lower(i, l);
        for (Index j = 0; j < count; ++j) x[j] = less_product(x[j], factor, known[j]);
      }
      if (lower.has_unit_diagonal) continue;
      const detail::lu::Divisor<T> divide(lower(i, i));
      if (detail::lu::size_of(divide.value) > 0) {
        divide_all(x, count, divide);
      } else {
        for (Index j = 0; j < count; ++j) x[j] = detail::lu::unknown_of(x[j], divide);
      }
    }
    for (Index j = 0; j < count; ++j) {
      for (Index i = 0; i < b.rows; ++i) b(i, first + j) = solved[i][j];
    }
  }
}

}  // namespace

template <class T, Isa>
Kernels<T> kernels_for() {
  return {factor<T>, solve<T>};
}

#define LOCKSTEP_INSTANTIATE(T) template Kernels<T> kernels_for<T, LOCKSTEP_ISA.isa>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::cpu::lu
