// The library's whole interface: each routine's arguments, then the list of routines, and last the
// spellings of their names. exports.map hides everything else.

#include "blas/conventions.hpp"
#include "blas/gemm.hpp"
#include "blas/lapack.hpp"
#include "blas/level3.hpp"

using namespace lockstep::detail;
using namespace lockstep::detail::blas;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming): types, and the BLAS's
// names

// `By` is the convention, and `kind` says whether that is Fortran's or the CBLAS's.
#define LOCKSTEP_SYMBOL_Fortran(name) name##_
#define LOCKSTEP_SYMBOL_Cblas(name) name
#define LOCKSTEP_LAYOUT_Fortran
#define LOCKSTEP_LAYOUT_Cblas int layout,
#define LOCKSTEP_ROW_MAJOR_Fortran false
#define LOCKSTEP_ROW_MAJOR_Cblas is_row_major(layout)
#define LOCKSTEP_ENTER(name, stem, T, kind, By, ...)   \
  By::enter(__builtin_return_address(0), __VA_ARGS__); \
  const Routine routine{#name, type_letter<T>, #stem, LOCKSTEP_ROW_MAJOR_##kind};

#define LOCKSTEP_GEMM(name, stem, T, kind, By)                                                     \
  void LOCKSTEP_SYMBOL_##kind(name)(LOCKSTEP_LAYOUT_##kind By::Option trans_a, By::Option trans_b, \
                                    By::Int m, By::Int n, By::Int k, By::Scalar<T> alpha, T * a,   \
                                    By::Int lda, T * b, By::Int ldb, By::Scalar<T> beta, T * c,    \
                                    By::Int ldc) {                                                 \
    LOCKSTEP_ENTER(name, stem, T, kind, By, m, n, k, lda, ldb, ldc)                                \
    gemm<T>({routine,                                                                              \
             op_of(trans_a),                                                                       \
             op_of(trans_b),                                                                       \
             {value_of(m), value_of(n), value_of(k)},                                              \
             value_of(lda),                                                                        \
             value_of(ldb),                                                                        \
             value_of(ldc)},                                                                       \
            value_of(alpha), a, b, value_of(beta), c);                                             \
  }

#define LOCKSTEP_GEMMT(name, stem, T, kind, By)                                                    \
  void LOCKSTEP_SYMBOL_##kind(name)(LOCKSTEP_LAYOUT_##kind By::Option uplo, By::Option trans_a,    \
                                    By::Option trans_b, By::Int n, By::Int k, By::Scalar<T> alpha, \
                                    T * a, By::Int lda, T * b, By::Int ldb, By::Scalar<T> beta,    \
                                    T * c, By::Int ldc) {                                          \
    LOCKSTEP_ENTER(name, stem, T, kind, By, n, k, lda, ldb, ldc)                                   \
    Level3<T>::gemmt(routine, uplo_of(uplo), trans_of(trans_a), trans_of(trans_b), value_of(n),    \
                     value_of(k), value_of(alpha), {a, value_of(lda)}, {b, value_of(ldb)},         \
                     value_of(beta), {c, value_of(ldc)});                                          \
  }

#define LOCKSTEP_TRIANGULAR(name, stem, T, kind, By)                                               \
  void LOCKSTEP_SYMBOL_##kind(name)(LOCKSTEP_LAYOUT_##kind By::Option side, By::Option uplo,       \
                                    By::Option trans, By::Option diag, By::Int m, By::Int n,       \
                                    By::Scalar<T> alpha, T * a, By::Int lda, T * b, By::Int ldb) { \
    LOCKSTEP_ENTER(name, stem, T, kind, By, m, n, lda, ldb)                                        \
    Level3<T>::stem(routine, side_of(side), uplo_of(uplo), trans_of(trans), diag_of(diag),         \
                    value_of(m), value_of(n), value_of(alpha), {a, value_of(lda)},                 \
                    {b, value_of(ldb)});                                                           \
  }

#define LOCKSTEP_SYMM(name, stem, T, kind, By, structure)                                          \
  void LOCKSTEP_SYMBOL_##kind(name)(LOCKSTEP_LAYOUT_##kind By::Option side, By::Option uplo,       \
                                    By::Int m, By::Int n, By::Scalar<T> alpha, T * a, By::Int lda, \
                                    T * b, By::Int ldb, By::Scalar<T> beta, T * c, By::Int ldc) {  \
    LOCKSTEP_ENTER(name, stem, T, kind, By, m, n, lda, ldb, ldc)                                   \
    Level3<T>::symm(routine, Structure::structure, side_of(side), uplo_of(uplo), value_of(m),      \
                    value_of(n), value_of(alpha), {a, value_of(lda)}, {b, value_of(ldb)},          \
                    value_of(beta), {c, value_of(ldc)});                                           \
  }

#define LOCKSTEP_SYRK(name, stem, T, kind, By, structure, Weight)                               \
  void LOCKSTEP_SYMBOL_##kind(name)(LOCKSTEP_LAYOUT_##kind By::Option uplo, By::Option trans,   \
                                    By::Int n, By::Int k, By::Scalar<Weight> alpha, T * a,      \
                                    By::Int lda, By::Scalar<Weight> beta, T * c, By::Int ldc) { \
    LOCKSTEP_ENTER(name, stem, T, kind, By, n, k, lda, ldc)                                     \
    Level3<T>::syrk(routine, Structure::structure, uplo_of(uplo), trans_of(trans), value_of(n), \
                    value_of(k), T(value_of(alpha)), {a, value_of(lda)}, T(value_of(beta)),     \
                    {c, value_of(ldc)});                                                        \
  }

#define LOCKSTEP_SYR2K(name, stem, T, kind, By, structure, Weight)                                 \
  void LOCKSTEP_SYMBOL_##kind(name)(LOCKSTEP_LAYOUT_##kind By::Option uplo, By::Option trans,      \
                                    By::Int n, By::Int k, By::Scalar<T> alpha, T * a, By::Int lda, \
                                    T * b, By::Int ldb, By::Scalar<Weight> beta, T * c,            \
                                    By::Int ldc) {                                                 \
    LOCKSTEP_ENTER(name, stem, T, kind, By, n, k, lda, ldb, ldc)                                   \
    Level3<T>::syr2k(routine, Structure::structure, uplo_of(uplo), trans_of(trans), value_of(n),   \
                     value_of(k), value_of(alpha), {a, value_of(lda)}, {b, value_of(ldb)},         \
                     T(value_of(beta)), {c, value_of(ldc)});                                       \
  }

#define LOCKSTEP_GETRF(name, stem, T, kind, By)                                                    \
  void LOCKSTEP_SYMBOL_##kind(name)(By::Int m, By::Int n, T * a, By::Int lda, By::Integers pivots, \
                                    By::Integers info) {                                           \
    LOCKSTEP_ENTER(name, stem, T, kind, By, m, n, lda, pivots, info)                               \
    *info = Lapack<T>::getrf(routine, *m, *n, {a, *lda}, PivotList(pivots));                       \
  }

#define LOCKSTEP_GETRS(name, stem, T, kind, By)                                                 \
  void LOCKSTEP_SYMBOL_##kind(name)(By::Option trans, By::Int n, By::Int sides, T * a,          \
                                    By::Int lda, By::Integers pivots, T * b, By::Int ldb,       \
                                    By::Integers info) {                                        \
    LOCKSTEP_ENTER(name, stem, T, kind, By, n, sides, lda, pivots, ldb, info)                   \
    *info =                                                                                     \
        Lapack<T>::getrs(routine, *trans, *n, *sides, {a, *lda}, PivotList(pivots), {b, *ldb}); \
  }

#define LOCKSTEP_GESV(name, stem, T, kind, By)                                                    \
  void LOCKSTEP_SYMBOL_##kind(name)(By::Int n, By::Int sides, T * a, By::Int lda,                 \
                                    By::Integers pivots, T * b, By::Int ldb, By::Integers info) { \
    LOCKSTEP_ENTER(name, stem, T, kind, By, n, sides, lda, pivots, ldb, info)                     \
    *info = Lapack<T>::gesv(routine, *n, *sides, {a, *lda}, PivotList(pivots), {b, *ldb});        \
  }

#define LOCKSTEP_POTRF(name, stem, T, kind, By)                                     \
  void LOCKSTEP_SYMBOL_##kind(name)(By::Option uplo, By::Int n, T * a, By::Int lda, \
                                    By::Integers info) {                            \
    LOCKSTEP_ENTER(name, stem, T, kind, By, n, lda, info)                           \
    *info = Lapack<T>::potrf(routine, *uplo, *n, {a, *lda});                        \
  }

#define LOCKSTEP_POSV(name, stem, T, kind, By)                                                     \
  void LOCKSTEP_SYMBOL_##kind(name)(By::Option uplo, By::Int n, By::Int sides, T * a, By::Int lda, \
                                    T * b, By::Int ldb, By::Integers info) {                       \
    LOCKSTEP_ENTER(name, stem, T, kind, By, n, sides, lda, ldb, info)                              \
    *info = Lapack<T>::stem(routine, *uplo, *n, *sides, {a, *lda}, {b, *ldb});                     \
  }

#define LOCKSTEP_GEQRF(name, stem, T, kind, By)                                                  \
  void LOCKSTEP_SYMBOL_##kind(name)(By::Int m, By::Int n, T * a, By::Int lda, T * tau, T * work, \
                                    By::Int length, By::Integers info) {                         \
    LOCKSTEP_ENTER(name, stem, T, kind, By, m, n, lda, length, info)                             \
    *info = Lapack<T>::geqrf(routine, *m, *n, {a, *lda}, tau, {work, *length});                  \
  }

#define LOCKSTEP_ORMQR(name, stem, T, kind, By)                                                 \
  void LOCKSTEP_SYMBOL_##kind(name)(By::Option side, By::Option trans, By::Int m, By::Int n,    \
                                    By::Int k, T * a, By::Int lda, T * tau, T * c, By::Int ldc, \
                                    T * work, By::Int length, By::Integers info) {              \
    LOCKSTEP_ENTER(name, stem, T, kind, By, m, n, k, lda, ldc, length, info)                    \
    *info = Lapack<T>::ormqr(routine, *side, *trans, *m, *n, *k, {a, *lda}, tau, {c, *ldc},     \
                             {work, *length});                                                  \
  }

#define LOCKSTEP_ORGQR(name, stem, T, kind, By)                                                   \
  void LOCKSTEP_SYMBOL_##kind(name)(By::Int m, By::Int n, By::Int k, T * a, By::Int lda, T * tau, \
                                    T * work, By::Int length, By::Integers info) {                \
    LOCKSTEP_ENTER(name, stem, T, kind, By, m, n, k, lda, length, info)                           \
    *info = Lapack<T>::orgqr(routine, *m, *n, *k, {a, *lda}, tau, {work, *length});               \
  }

#define LOCKSTEP_GELS(name, stem, T, kind, By)                                                    \
  void LOCKSTEP_SYMBOL_##kind(name)(By::Option trans, By::Int m, By::Int n, By::Int sides, T * a, \
                                    By::Int lda, T * b, By::Int ldb, T * work, By::Int length,    \
                                    By::Integers info) {                                          \
    LOCKSTEP_ENTER(name, stem, T, kind, By, m, n, sides, lda, ldb, length, info)                  \
    *info =                                                                                       \
        Lapack<T>::gels(routine, *trans, *m, *n, *sides, {a, *lda}, {b, *ldb}, {work, *length});  \
  }

// clang-format off
#define LOCKSTEP_OF_ANY_TYPE(x, T)                                   \
  LOCKSTEP_BLAS(x, T, gemm, LOCKSTEP_GEMM)                           \
  LOCKSTEP_BLAS(x, T, gemmt, LOCKSTEP_GEMMT)                         \
  LOCKSTEP_BLAS(x, T, gemmtr, LOCKSTEP_GEMMT)                        \
  LOCKSTEP_BLAS(x, T, symm, LOCKSTEP_SYMM, symmetric)                \
  LOCKSTEP_BLAS(x, T, syrk, LOCKSTEP_SYRK, symmetric, T)             \
  LOCKSTEP_BLAS(x, T, syr2k, LOCKSTEP_SYR2K, symmetric, T)           \
  LOCKSTEP_BLAS(x, T, trmm, LOCKSTEP_TRIANGULAR)                     \
  LOCKSTEP_BLAS(x, T, trsm, LOCKSTEP_TRIANGULAR)                     \
  LOCKSTEP_FORTRAN(x, T, getrf, LOCKSTEP_GETRF)                      \
  LOCKSTEP_FORTRAN(x, T, getrs, LOCKSTEP_GETRS)                      \
  LOCKSTEP_FORTRAN(x, T, gesv, LOCKSTEP_GESV)                        \
  LOCKSTEP_FORTRAN(x, T, potrf, LOCKSTEP_POTRF)                      \
  LOCKSTEP_FORTRAN(x, T, potrs, LOCKSTEP_POSV)                       \
  LOCKSTEP_FORTRAN(x, T, posv, LOCKSTEP_POSV)                        \
  LOCKSTEP_FORTRAN(x, T, geqrf, LOCKSTEP_GEQRF)                      \
  LOCKSTEP_FORTRAN(x, T, gels, LOCKSTEP_GELS)

#define LOCKSTEP_OF_REAL_TYPE(x, T)                                  \
  LOCKSTEP_OF_ANY_TYPE(x, T)                                         \
  LOCKSTEP_FORTRAN(x, T, ormqr, LOCKSTEP_ORMQR)                      \
  LOCKSTEP_FORTRAN(x, T, orgqr, LOCKSTEP_ORGQR)

#define LOCKSTEP_OF_COMPLEX_TYPE(x, T)                               \
  LOCKSTEP_OF_ANY_TYPE(x, T)                                         \
  LOCKSTEP_BLAS(x, T, hemm, LOCKSTEP_SYMM, hermitian)                \
  LOCKSTEP_BLAS(x, T, herk, LOCKSTEP_SYRK, hermitian, RealOf<T>)     \
  LOCKSTEP_BLAS(x, T, her2k, LOCKSTEP_SYR2K, hermitian, RealOf<T>)   \
  LOCKSTEP_FORTRAN(x, T, unmqr, LOCKSTEP_ORMQR)                      \
  LOCKSTEP_FORTRAN(x, T, ungqr, LOCKSTEP_ORGQR)

// netlib and MKL end a CBLAS name for 64 bits in _64, and OpenBLAS in 64_.
#define LOCKSTEP_FORTRAN(x, T, stem, DEFINE, ...)                                                  \
  DEFINE(x##stem, stem, T, Fortran, Fortran<Plain> __VA_OPT__(,) __VA_ARGS__)                      \
  DEFINE(x##stem##_64, stem, T, Fortran, Fortran<Suffixed> __VA_OPT__(,) __VA_ARGS__)              \
  DEFINE(scipy_##x##stem, stem, T, Fortran, Fortran<Wheel<int>> __VA_OPT__(,) __VA_ARGS__)         \
  DEFINE(scipy_##x##stem##_64, stem, T, Fortran, Fortran<Wheel<Index>> __VA_OPT__(,) __VA_ARGS__)

#define LOCKSTEP_BLAS(x, T, stem, DEFINE, ...)                                                     \
  LOCKSTEP_FORTRAN(x, T, stem, DEFINE __VA_OPT__(,) __VA_ARGS__)                                   \
  DEFINE(cblas_##x##stem, stem, T, Cblas, Cblas<Plain> __VA_OPT__(,) __VA_ARGS__)                  \
  DEFINE(cblas_##x##stem##_64, stem, T, Cblas, Cblas<Suffixed> __VA_OPT__(,) __VA_ARGS__)          \
  DEFINE(cblas_##x##stem##64_, stem, T, Cblas, Cblas<Suffixed> __VA_OPT__(,) __VA_ARGS__)          \
  DEFINE(scipy_cblas_##x##stem, stem, T, Cblas, Cblas<Wheel<int>> __VA_OPT__(,) __VA_ARGS__)       \
  DEFINE(scipy_cblas_##x##stem##64_, stem, T, Cblas, Cblas<Wheel<Index>> __VA_OPT__(,) __VA_ARGS__)
// clang-format on

extern "C" {

LOCKSTEP_OF_REAL_TYPE(s, float)
LOCKSTEP_OF_REAL_TYPE(d, double)
LOCKSTEP_OF_COMPLEX_TYPE(c, Complex<float>)
LOCKSTEP_OF_COMPLEX_TYPE(z, Complex<double>)

}  // extern "C"

// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
