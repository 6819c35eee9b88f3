#pragma once

// A trsm call with its Views reduced to pointers and strides.

#include <lockstep/dense/detail/contract/context.hpp>

namespace lockstep::detail {

/// As in the BLAS, the first letter of each decides.
struct TrsmLetters {
  const char* side;
  const char* uplo;
  const char* trans;
  const char* diag;
};

/// Checks its arguments, and throws as the public routine does.
template <class T>
void run_trsm(const Context<T>& context, const TrsmLetters& letters, T alpha,
              const Matrix<const T>& a, const Matrix<T>& b);

}  // namespace lockstep::detail
