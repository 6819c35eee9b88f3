#pragma once

// LAPACK's routines. Each returns its INFO.

#include "blas/integers.hpp"
#include "blas/refusal.hpp"

namespace lockstep::detail::blas {

/// WORK and LWORK. The library has memory of its own, but checks them and answers queries.
struct Work {
  void* data;
  Index length;
};

template <class T>
struct Lapack {
  static int getrf(const Routine& routine, Index m, Index n, Array a, PivotList pivots);
  static int getrs(const Routine& routine, char trans, Index n, Index sides, Array a,
                   PivotList pivots, Array b);
  static int gesv(const Routine& routine, Index n, Index sides, Array a, PivotList pivots, Array b);

  static int potrf(const Routine& routine, char uplo, Index n, Array a);
  static int potrs(const Routine& routine, char uplo, Index n, Index sides, Array a, Array b);
  static int posv(const Routine& routine, char uplo, Index n, Index sides, Array a, Array b);

  static int geqrf(const Routine& routine, Index m, Index n, Array a, T* tau, Work work);
  static int ormqr(const Routine& routine, char side, char trans, Index m, Index n, Index k,
                   Array a, const T* tau, Array c, Work work);
  static int orgqr(const Routine& routine, Index m, Index n, Index k, Array a, const T* tau,
                   Work work);
  static int gels(const Routine& routine, char trans, Index m, Index n, Index sides, Array a,
                  Array b, Work work);
};

}  // namespace lockstep::detail::blas
