#pragma once

// The solvers on pointers and strides. The library holds them for the four scalar types.

#include <lockstep/dense/cholesky_results.hpp>
#include <lockstep/dense/detail/contract/context.hpp>
#include <lockstep/dense/detail/contract/lu/precision.hpp>
#include <lockstep/dense/lu_results.hpp>

namespace lockstep::detail::lu {

/// As the caller stores them.
template <class Int>
using Pivots = Matrix<Int>;

// These check their arguments, and throw as the public routines of the same names do.

template <class T>
void getrf(const Context<T>& context, const Matrix<T>& a, const Pivots<int>& pivots);

template <class T>
void getrs(const Context<T>& context, const char* trans, const Matrix<const T>& a,
           const Pivots<const int>& pivots, const Matrix<T>& b);

template <class T>
void gesv(const Context<T>& context, const Matrix<T>& a, const Pivots<int>& pivots,
          const Matrix<T>& b);

/// The contexts of a refined solution. The norms of complex matrices need the real one.
template <class T>
struct MixedContexts {
  Context<T> full;
  Context<SingleOf<T>> single;
  Context<double> real;
};

template <class T>
Refinement gesv_mixed(const MixedContexts<T>& callers, const Matrix<const T>& a,
                      const Matrix<const T>& b, const Matrix<T>& x);

}  // namespace lockstep::detail::lu

namespace lockstep::detail::cholesky {

template <class T>
void potrf(const Context<T>& context, const char* uplo, const Matrix<T>& a);

template <class T>
void potrs(const Context<T>& context, const char* uplo, const Matrix<const T>& a,
           const Matrix<T>& b);

template <class T>
void posv(const Context<T>& context, const char* uplo, const Matrix<T>& a, const Matrix<T>& b);

}  // namespace lockstep::detail::cholesky

namespace lockstep::detail::qr {

template <class T>
void geqrf(const Context<T>& context, const Matrix<T>& a, const Matrix<T>& tau);

template <class T>
void ormqr(const Context<T>& context, const char* side, const char* trans, const Matrix<const T>& a,
           const Matrix<const T>& tau, const Matrix<T>& c);

template <class T>
void orgqr(const Context<T>& context, const Matrix<T>& a, const Matrix<const T>& tau);

template <class T>
void gels(const Context<T>& context, const char* trans, const Matrix<T>& a, const Matrix<T>& b);

/// `r` may be null.
template <class T>
void orthonormalize_checked(const Context<T>& context, const Matrix<T>& a, const Matrix<T>* r);

}  // namespace lockstep::detail::qr
