#pragma once

// The BLAS's trsm and LAPACK's LU routines. Those with an INFO return it.

#include "blas/integers.hpp"
#include "blas/refusal.hpp"

namespace lockstep::detail::blas {

/// A column-major matrix whose extents are given elsewhere.
struct Array {
  void* data;
  Index leading;
};

/// As Fortran passes them, with no end mark.
struct FortranLetters {
  char side;
  char uplo;
  char trans;
  char diag;
};

template <class T>
void trsm(const char* name, FortranLetters letters, Index m, Index n, T alpha, Array a, Array b);

template <class T>
int getrf(const char* name, Index m, Index n, Array a, PivotList pivots);

template <class T>
int getrs(const char* name, char trans, Index n, Index sides, Array a, PivotList pivots, Array b);

template <class T>
int gesv(const char* name, Index n, Index sides, Array a, PivotList pivots, Array b);

}  // namespace lockstep::detail::blas
