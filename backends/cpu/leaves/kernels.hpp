#pragma once

// The loops of the solvers that gain from a wide instruction set.

#include <lockstep/dense/detail/contract/cholesky.hpp>
#include <lockstep/dense/detail/contract/qr.hpp>

#include "cpu/processor.hpp"

namespace lockstep::cpu::leaves {

using detail::Index;
using detail::Matrix;

inline constexpr Index lu_width = 8;
inline constexpr Index most_order_for_vector = 512;  ///< of real numbers

/// Of a triangle, whose copy stays in the first cache.
template <class T>
inline constexpr Index most_order = sizeof(T) == 16 ? 32 : 64;

/// That are solved together.
template <class T>
inline constexpr Index sides_per_group = 256 / sizeof(T);

template <class T>
struct Kernels {
  /// Factors a column-major matrix of few columns. Its pivots count from `first_row` + 1.
  void (*factor)(const Matrix<T>& a, int* pivots, Index first_row);
  void (*solve)(const detail::lu::Substitution<T>& substitution);

  /// As cholesky::Square. Returns whether all pivots were positive.
  bool (*factor_square)(const Matrix<T>& a);
  /// As solve, for a diagonal of square roots.
  void (*solve_below)(const detail::lu::Substitution<T>& substitution);

  // For reflector k of a leaf of QR, on some column-major rows below its diagonal.
  detail::qr::PlainDots<T> (*sum)(const Matrix<T>& rows, Index k, int headroom);
  void (*reflect)(const Matrix<T>& rows, Index k, const detail::qr::Reflection<T>& reflection);
};

/// Defined by kernels.cpp, which is compiled once for each instruction set.
template <class T, Isa>
Kernels<T> kernels_for();

}  // namespace lockstep::cpu::leaves
