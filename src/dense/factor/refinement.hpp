#pragma once

#include <lockstep/dense/detail/factor/routines.hpp>

namespace lockstep::detail::lu {

/// A dense, column-major matrix whose columns start on 16 bytes, which engines read fastest.
template <class T>
struct Packed {
  Index rows;
  Index cols;

  [[nodiscard]] Index pitch() const { return round_up(rows, 16 / sizeof(T)); }
  [[nodiscard]] Index bytes() const {
    return round_up(pitch() * cols * Index{sizeof(T)}, WorkspaceLease::alignment);
  }
  /// Moves `free` past it.
  Matrix<T> take(std::byte*& free) const {
    T* const data = reinterpret_cast<T*>(free);
    free += bytes();
    return {data, rows, cols, {1, pitch()}};
  }
};

/// Solves A X = B with factors in single precision, until the residuals are those of double
/// precision. Sets `fell_back`, and leaves X undefined, if they do not get there.
template <class T>
Refinement refine(const MixedContexts<T>& contexts, WorkspaceLease& memory,
                  const Matrix<const T>& a, const Matrix<const T>& b, const Matrix<T>& x);

}  // namespace lockstep::detail::lu
