#pragma once

// The BLAS as its callers declare it.

#include <cstdint>

namespace lockstep::test {

enum { row_major = 101, column_major, no_trans = 111, trans, conj_trans, conj_no_trans };

using FortranGemm = void(const char*, const char*, const int*, const int*, const int*, const void*,
                         const void*, const int*, const void*, const int*, const void*, void*,
                         const int*);
template <class Scalar, class Int = int>
using CblasGemm = void(int, int, int, Int, Int, Int, Scalar, const void*, Int, const void*, Int,
                       Scalar, void*, Int);

using Getrf = void(const int*, const int*, void*, const int*, int*, int*);
using Getrs = void(const char*, const int*, const int*, const void*, const int*, const int*, void*,
                   const int*, int*);
using Gesv = void(const int*, const int*, void*, const int*, int*, void*, const int*, int*);

using Trsm = void(const char*, const char*, const char*, const char*, const int*, const int*,
                  const void*, const void*, const int*, void*, const int*);

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
FortranGemm sgemm_, dgemm_, cgemm_, zgemm_;
Trsm dtrsm_;
Getrf dgetrf_;
Getrs dgetrs_;
Gesv dgesv_;
CblasGemm<float> cblas_sgemm;
CblasGemm<double> cblas_dgemm;
CblasGemm<const void*> cblas_cgemm, cblas_zgemm;
CblasGemm<double, std::int64_t> scipy_cblas_dgemm64_;
}
// NOLINTEND(readability-identifier-naming)

}  // namespace lockstep::test
