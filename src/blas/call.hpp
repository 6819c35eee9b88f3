#pragma once

// A gemm call of the BLAS or the CBLAS, as the column-major call that it amounts to.

#include <optional>
#include <utility>

#include <lockstep/dense/detail/level3/gemm_call.hpp>

#include "blas/refusal.hpp"

namespace lockstep::detail::blas {

/// What does not depend on the scalar type, before it is checked.
struct Arguments {
  Routine routine;
  std::optional<Op> op_a;  ///< nothing if the caller's value names none
  std::optional<Op> op_b;
  Shape shape;
  Index lda;
  Index ldb;
  Index ldc;
};

std::optional<Op> op_of_letter(char letter);
inline std::optional<Op> op_of(const char* letter) { return op_of_letter(*letter); }
std::optional<Op> op_of(int cblas_code);
std::optional<bool> is_row_major(int cblas_layout);

/// The column-major product; for row-major arguments that is C^T = op(B)^T op(A)^T. If an argument
/// is wrong, this reports it as the reference BLAS does and returns nothing.
std::optional<CheckedGemm> check(const Arguments& arguments);

/// A checked call, with column-major matrices as they are stored.
template <class T>
struct Call : GemmCall<T> {
  CheckedGemm checked;

  [[nodiscard]] bool reads_operands() const {
    const auto [m, n, k] = checked.shape;
    return m > 0 && n > 0 && k > 0 && !(this->alpha == T(0));
  }
};

template <class T>
Matrix<T> stored(T* data, Op op, Index rows, Index cols, Index leading) {
  if (transposes(op)) std::swap(rows, cols);
  return {data, rows, cols, {1, leading}};
}

}  // namespace lockstep::detail::blas
