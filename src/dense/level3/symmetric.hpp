#pragma once

// The BLAS's routines for symmetric and Hermitian matrices, without their checks.

#include "dense/level3/blocks.hpp"

namespace lockstep::detail {

/// How such a matrix is stored.
struct Symmetry {
  Structure structure;
  bool is_lower;

  /// Which leaves it as it is.
  [[nodiscard]] Op op() const {
    return structure == Structure::hermitian ? Op::conjugate_transpose : Op::transpose;
  }
};

/// What `trans` may be in an update of such a matrix.
template <class T>
const char* update_letters(Structure structure) {
  return !is_complex<T> ? "NTC" : structure == Structure::hermitian ? "NC" : "NT";
}

/// C = alpha A B + beta C, on one triangle.
template <class T>
void gemmt(const Context<T>& context, bool is_lower, T alpha, const OperandOf<T>& a,
           const OperandOf<T>& b, T beta, const Matrix<T>& c);

/// C = alpha A A^T + beta C, or with A^H.
template <class T>
void syrk(const Context<T>& context, Symmetry symmetry, T alpha, const OperandOf<T>& a, T beta,
          const Matrix<T>& c);

/// C = alpha A B^T + alpha B A^T + beta C, or with ^H and then conj(alpha).
template <class T>
void syr2k(const Context<T>& context, Symmetry symmetry, T alpha, const OperandOf<T>& a,
           const OperandOf<T>& b, T beta, const Matrix<T>& c);

/// C = alpha A B + beta C, or with B A.
template <class T>
void symm(const Context<T>& context, Symmetry symmetry, bool from_left, T alpha,
          const Matrix<const T>& a, const Matrix<const T>& b, T beta, const Matrix<T>& c);

}  // namespace lockstep::detail
