// The library's whole interface. exports.map hides everything else.

#include <cstdint>

#include "blas/gemm.hpp"
#include "blas/solvers.hpp"

namespace {

using lockstep::detail::Complex;
using lockstep::detail::type_letter;
namespace blas = lockstep::detail::blas;

// The CBLAS passes real scalars by value, and complex ones by address.
const void* address_of(const float& scalar) { return &scalar; }
const void* address_of(const double& scalar) { return &scalar; }
const void* address_of(const void* scalar) { return scalar; }

}  // namespace

// Fortran also passes the lengths of the two strings, last. C callers often do not.
#define LOCKSTEP_FORTRAN_GEMM(name, T)                                                             \
  void name##_(const char* trans_a, const char* trans_b, const int* m, const int* n, const int* k, \
               const void* alpha, const void* a, const int* lda, const void* b, const int* ldb,    \
               const void* beta, void* c, const int* ldc) {                                        \
    blas::gemm<T>({#name,                                                                          \
                   type_letter<T>,                                                                 \
                   blas::op_of_letter(*trans_a),                                                   \
                   blas::op_of_letter(*trans_b),                                                   \
                   {*m, *n, *k},                                                                   \
                   *lda,                                                                           \
                   *ldb,                                                                           \
                   *ldc},                                                                          \
                  alpha, a, b, beta, c);                                                           \
  }

#define LOCKSTEP_CBLAS_GEMM(name, T, Scalar, Int)                                            \
  void name(int layout, int trans_a, int trans_b, Int m, Int n, Int k, Scalar alpha,         \
            const void* a, Int lda, const void* b, Int ldb, Scalar beta, void* c, Int ldc) { \
    blas::gemm<T>({#name,                                                                    \
                   type_letter<T>,                                                           \
                   blas::op_of_cblas(trans_a),                                               \
                   blas::op_of_cblas(trans_b),                                               \
                   {m, n, k},                                                                \
                   lda,                                                                      \
                   ldb,                                                                      \
                   ldc,                                                                      \
                   blas::is_row_major(layout)},                                              \
                  address_of(alpha), a, b, address_of(beta), c);                             \
  }

#define LOCKSTEP_FORTRAN_SOLVERS(x, T)                                                             \
  void x##trsm_(const char* side, const char* uplo, const char* trans, const char* diag,           \
                const int* m, const int* n, const T* alpha, void* a, const int* lda, void* b,      \
                const int* ldb) {                                                                  \
    blas::trsm<T>(#x "trsm", {*side, *uplo, *trans, *diag}, *m, *n, *alpha, {a, *lda}, {b, *ldb}); \
  }                                                                                                \
  void x##getrf_(const int* m, const int* n, void* a, const int* lda, int* pivots, int* info) {    \
    *info = blas::getrf<T>(#x "getrf", *m, *n, {a, *lda}, pivots);                                 \
  }                                                                                                \
  void x##getrs_(const char* trans, const int* n, const int* sides, void* a, const int* lda,       \
                 const int* pivots, void* b, const int* ldb, int* info) {                          \
    *info = blas::getrs<T>(#x "getrs", *trans, *n, *sides, {a, *lda}, pivots, {b, *ldb});          \
  }                                                                                                \
  void x##gesv_(const int* n, const int* sides, void* a, const int* lda, int* pivots, void* b,     \
                const int* ldb, int* info) {                                                       \
    *info = blas::gesv<T>(#x "gesv", *n, *sides, {a, *lda}, pivots, {b, *ldb});                    \
  }

// NOLINTBEGIN(readability-identifier-naming): the names are the BLAS's
extern "C" {

LOCKSTEP_FORTRAN_GEMM(sgemm, float)
LOCKSTEP_FORTRAN_GEMM(dgemm, double)
LOCKSTEP_FORTRAN_GEMM(cgemm, Complex<float>)
LOCKSTEP_FORTRAN_GEMM(zgemm, Complex<double>)

LOCKSTEP_FORTRAN_SOLVERS(s, float)
LOCKSTEP_FORTRAN_SOLVERS(d, double)
LOCKSTEP_FORTRAN_SOLVERS(c, Complex<float>)
LOCKSTEP_FORTRAN_SOLVERS(z, Complex<double>)

LOCKSTEP_CBLAS_GEMM(cblas_sgemm, float, float, int)
LOCKSTEP_CBLAS_GEMM(cblas_dgemm, double, double, int)
LOCKSTEP_CBLAS_GEMM(cblas_cgemm, Complex<float>, const void*, int)
LOCKSTEP_CBLAS_GEMM(cblas_zgemm, Complex<double>, const void*, int)

// What the wheels of NumPy 2 call.
LOCKSTEP_CBLAS_GEMM(scipy_cblas_sgemm64_, float, float, std::int64_t)
LOCKSTEP_CBLAS_GEMM(scipy_cblas_dgemm64_, double, double, std::int64_t)
LOCKSTEP_CBLAS_GEMM(scipy_cblas_cgemm64_, Complex<float>, const void*, std::int64_t)
LOCKSTEP_CBLAS_GEMM(scipy_cblas_zgemm64_, Complex<double>, const void*, std::int64_t)

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
