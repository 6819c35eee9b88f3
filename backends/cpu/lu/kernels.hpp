#pragma once

// The loops of LU that gain from a wide instruction set.

#include <lockstep/dense/detail/contract/lu/elimination.hpp>

#include "cpu/processor.hpp"

namespace lockstep::cpu::lu {

inline constexpr detail::Index leaf_width = 8;
inline constexpr detail::Index most_order = 16;
inline constexpr detail::Index most_order_for_vector = 512;  ///< of real numbers

template <class T>
struct Kernels {
  /// Factors a column-major matrix of few columns. Its pivots count from `first_row` + 1.
  void (*factor)(const detail::Matrix<T>& a, int* pivots, detail::Index first_row);
  void (*solve)(const detail::lu::Substitution<T>& substitution);
};

/// Defined by kernels.cpp, which is compiled once for each instruction set.
template <class T, Isa>
Kernels<T> kernels_for();

}  // namespace lockstep::cpu::lu
