#pragma once

#include "blas/call.hpp"

namespace lockstep::detail::blas {

/// Checks, computes and logs a call. Its scalars and matrices are of type T. What the program's
/// xerbla_ throws passes through, as it does in Octave.
template <class T>
void gemm(const Arguments& arguments, const void* alpha, const void* a, const void* b,
          const void* beta, void* c);

}  // namespace lockstep::detail::blas
