// The library's whole interface. exports.map hides everything else.

#include <cstdint>

#include "blas/gemm.hpp"
#include "blas/integers.hpp"
#include "blas/solvers.hpp"

namespace {

using lockstep::detail::Complex;
using lockstep::detail::type_letter;
namespace blas = lockstep::detail::blas;

/// The integers of a family of names.
struct Plain {
  using Int = LOCKSTEP_PLAIN_INTEGER;
  static void check(const void* caller, std::initializer_list<const void*> integers) {
    blas::require_integers_of(sizeof(Int), caller, integers);
  }
};
struct Suffixed {
  using Int = std::int64_t;
  static void check(const void* /*caller*/, std::initializer_list<const void*> /*integers*/) {}
};

// The CBLAS passes real scalars by value, and complex ones by address.
const void* address_of(const float& scalar) { return &scalar; }
const void* address_of(const double& scalar) { return &scalar; }
const void* address_of(const void* scalar) { return scalar; }

}  // namespace

// Fortran also passes the lengths of the strings, last. C callers often do not.
#define LOCKSTEP_FORTRAN(x, T, suffix, Family)                                                     \
  void x##gemm##suffix##_(                                                                         \
      const char* trans_a, const char* trans_b, const Family::Int* m, const Family::Int* n,        \
      const Family::Int* k, const void* alpha, const void* a, const Family::Int* lda,              \
      const void* b, const Family::Int* ldb, const void* beta, void* c, const Family::Int* ldc) {  \
    Family::check(__builtin_return_address(0), {m, n, k, lda, ldb, ldc});                          \
    blas::gemm<T>({#x "gemm" #suffix,                                                              \
                   type_letter<T>,                                                                 \
                   blas::op_of_letter(*trans_a),                                                   \
                   blas::op_of_letter(*trans_b),                                                   \
                   {*m, *n, *k},                                                                   \
                   *lda,                                                                           \
                   *ldb,                                                                           \
                   *ldc},                                                                          \
                  alpha, a, b, beta, c);                                                           \
  }                                                                                                \
  void x##trsm##suffix##_(const char* side, const char* uplo, const char* trans, const char* diag, \
                          const Family::Int* m, const Family::Int* n, const T* alpha, void* a,     \
                          const Family::Int* lda, void* b, const Family::Int* ldb) {               \
    Family::check(__builtin_return_address(0), {m, n, lda, ldb});                                  \
    blas::trsm<T>(#x "trsm" #suffix, {*side, *uplo, *trans, *diag}, *m, *n, *alpha, {a, *lda},     \
                  {b, *ldb});                                                                      \
  }                                                                                                \
  void x##getrf##suffix##_(const Family::Int* m, const Family::Int* n, void* a,                    \
                           const Family::Int* lda, Family::Int* pivots, Family::Int* info) {       \
    Family::check(__builtin_return_address(0), {m, n, lda, pivots, info});                         \
    *info = blas::getrf<T>(#x "getrf" #suffix, *m, *n, {a, *lda}, blas::PivotList(pivots));        \
  }                                                                                                \
  void x##getrs##suffix##_(const char* trans, const Family::Int* n, const Family::Int* sides,      \
                           void* a, const Family::Int* lda, Family::Int* pivots, void* b,          \
                           const Family::Int* ldb, Family::Int* info) {                            \
    Family::check(__builtin_return_address(0), {n, sides, lda, pivots, ldb, info});                \
    *info = blas::getrs<T>(#x "getrs" #suffix, *trans, *n, *sides, {a, *lda},                      \
                           blas::PivotList(pivots), {b, *ldb});                                    \
  }                                                                                                \
  void x##gesv##suffix##_(const Family::Int* n, const Family::Int* sides, void* a,                 \
                          const Family::Int* lda, Family::Int* pivots, void* b,                    \
                          const Family::Int* ldb, Family::Int* info) {                             \
    Family::check(__builtin_return_address(0), {n, sides, lda, pivots, ldb, info});                \
    *info = blas::gesv<T>(#x "gesv" #suffix, *n, *sides, {a, *lda}, blas::PivotList(pivots),       \
                          {b, *ldb});                                                              \
  }

#define LOCKSTEP_CBLAS_GEMM(name, T, Scalar, Family)                                           \
  void name(int layout, int trans_a, int trans_b, Family::Int m, Family::Int n, Family::Int k, \
            Scalar alpha, const void* a, Family::Int lda, const void* b, Family::Int ldb,      \
            Scalar beta, void* c, Family::Int ldc) {                                           \
    Family::check(__builtin_return_address(0), {});                                            \
    blas::gemm<T>({#name,                                                                      \
                   type_letter<T>,                                                             \
                   blas::op_of_cblas(trans_a),                                                 \
                   blas::op_of_cblas(trans_b),                                                 \
                   {m, n, k},                                                                  \
                   lda,                                                                        \
                   ldb,                                                                        \
                   ldc,                                                                        \
                   blas::is_row_major(layout)},                                                \
                  address_of(alpha), a, b, address_of(beta), c);                               \
  }

// The suffixes of the CBLAS are those of netlib and MKL, of OpenBLAS, and of NumPy 2's wheels.
#define LOCKSTEP_ALL_NAMES(x, T, Scalar)                       \
  LOCKSTEP_FORTRAN(x, T, , Plain)                              \
  LOCKSTEP_FORTRAN(x, T, _64, Suffixed)                        \
  LOCKSTEP_CBLAS_GEMM(cblas_##x##gemm, T, Scalar, Plain)       \
  LOCKSTEP_CBLAS_GEMM(cblas_##x##gemm_64, T, Scalar, Suffixed) \
  LOCKSTEP_CBLAS_GEMM(cblas_##x##gemm64_, T, Scalar, Suffixed) \
  LOCKSTEP_CBLAS_GEMM(scipy_cblas_##x##gemm64_, T, Scalar, Suffixed)

// NOLINTBEGIN(readability-identifier-naming): the names are the BLAS's
extern "C" {

LOCKSTEP_ALL_NAMES(s, float, float)
LOCKSTEP_ALL_NAMES(d, double, double)
LOCKSTEP_ALL_NAMES(c, Complex<float>, const void*)
LOCKSTEP_ALL_NAMES(z, Complex<double>, const void*)

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
