#pragma once

#include "cpu/leaves/division.hpp"

namespace lockstep::cpu::leaves {

template <const IsaTable& Table, class T>
class LuKernel {
 public:
  /// Looks left, so that each column is written once.
  static void factor(const Matrix<T>& a, int* pivots, Index first_row) {
    for (Index j = 0; j < a.cols; ++j) {
      T* const column = &a(0, j);
      for (Index i = 1; i < j; ++i) {
        for (Index l = 0; l < i; ++l) {
          column[i] = detail::lu::less_product(column[i], a(i, l), column[l]);
        }
      }
      const Index row = update_and_search(a, j);
      pivots[j] = static_cast<int>(first_row + row + 1);
      for (Index l = 0; l < a.cols; ++l) detail::lu::exchange(a(j, l), a(row, l));
      divide_all<Table>(column + j + 1, a.rows - j - 1, detail::lu::by_pivot(column[j]));
    }
  }

 private:
  /// Applies the earlier columns to column j from the diagonal down, and returns the pivot's row.
  static Index update_and_search(const Matrix<T>& a, Index j) {
    constexpr Index stretch = 2048 / sizeof(T);  // which stays in the first cache
    T* const __restrict column = &a(0, j);
    decltype(detail::lu::rank_as_pivot(T())) best = -1;
    Index best_begin = j;
    for (Index begin = j; begin < a.rows; begin += stretch) {
      const Index end = lesser(begin + stretch, a.rows);
      for (Index l = 0; l < j; ++l) {
        const T* const __restrict earlier = &a(0, l);
        const T factor = column[l];
        for (Index i = begin; i < end; ++i) {
          column[i] = detail::lu::less_product(column[i], earlier[i], factor);
        }
      }
      auto highest = best;
      for (Index i = begin; i < end; ++i) {
        const auto rank = detail::lu::rank_as_pivot(column[i]);
        highest = rank > highest ? rank : highest;
      }
      if (highest > best) best_begin = begin;
      best = highest;
    }
    Index row = best_begin;
    while (row + 1 < a.rows && detail::lu::rank_as_pivot(column[row]) != best) ++row;
    return row;
  }
};

}  // namespace lockstep::cpu::leaves
