#pragma once

#include "blas/call.hpp"

namespace lockstep::detail::blas {

/// Checks, computes and logs a call. What the program's
/// xerbla_ throws passes through, as it does in Octave.
template <class T>
void gemm(const Arguments& arguments, T alpha, const T* a, const T* b, T beta, T* c);

}  // namespace lockstep::detail::blas
