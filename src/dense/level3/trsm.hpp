#pragma once

// Triangular solves, written once above the back ends.

#include <functional>
#include <optional>
#include <string>

#include <lockstep/dense/detail/level3/trsm_call.hpp>

#include "dense/level3/blocks.hpp"

namespace lockstep::detail {

/// What the letters of a call mean.
struct TrsmForm {
  bool from_left;
  bool is_lower;
  Op op;
  bool has_unit_diagonal;
};

/// If a letter is wrong, it tells `refuse` its position, counted from 1, and returns nothing.
std::optional<TrsmForm> form_of(
    const TrsmLetters& letters,
    const std::function<void(int position, const std::string& cause)>& refuse);

template <class T>
lu::Triangle<T> under(Op op, lu::Triangle<T> triangle) {
  triangle.conjugated = op == Op::conjugate_transpose;
  return transposes(op) ? triangle.transposed() : triangle;
}

/// B = inverse(triangle) B, for a context that has scratch memory.
template <class T>
void trsm(const Context<T>& context, const lu::Triangle<T>& triangle, const Matrix<T>& b);

/// The BLAS's routine, without its checks.
template <class T>
void trsm(const Context<T>& context, const TrsmForm& form, T alpha, const Matrix<const T>& a,
          const Matrix<T>& b);

}  // namespace lockstep::detail
