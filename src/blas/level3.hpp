#pragma once

// Level 3 beyond gemm. Options are Fortran's letters.

#include <lockstep/dense/detail/contract/triangles.hpp>

#include "blas/refusal.hpp"

namespace lockstep::detail::blas {

template <class T>
struct Level3 {
  static void gemmt(const Routine& routine, char uplo, char trans_a, char trans_b, Index n, Index k,
                    T alpha, Array a, Array b, T beta, Array c);
  static void trsm(const Routine& routine, char side, char uplo, char trans, char diag, Index m,
                   Index n, T alpha, Array a, Array b);
  static void trmm(const Routine& routine, char side, char uplo, char trans, char diag, Index m,
                   Index n, T alpha, Array a, Array b);

  // With Structure::hermitian, these are hemm, herk and her2k.
  static void symm(const Routine& routine, Structure structure, char side, char uplo, Index m,
                   Index n, T alpha, Array a, Array b, T beta, Array c);
  static void syrk(const Routine& routine, Structure structure, char uplo, char trans, Index n,
                   Index k, T alpha, Array a, T beta, Array c);
  static void syr2k(const Routine& routine, Structure structure, char uplo, char trans, Index n,
                    Index k, T alpha, Array a, Array b, T beta, Array c);
};

}  // namespace lockstep::detail::blas
