// A row-major product through the CBLAS. Any cblas.h can stand in for the two declarations.

#include <stdio.h>

enum { CblasRowMajor = 101, CblasNoTrans = 111 };
void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha,
                 const double* a, int lda, const double* b, int ldb, double beta, double* c,
                 int ldc);

int main(void) {
  const double a[] = {1, 2, 3, 4, 5, 6};     // 2 x 3
  const double b[] = {7, 8, 9, 10, 11, 12};  // 3 x 2
  double c[4];
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 3, 1.0, a, 3, b, 2, 0.0, c, 2);
  printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
  return 0;
}
