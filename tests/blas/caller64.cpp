// A program whose integers have 64 bits. It fails if a result is wrong.

#include <cstdint>
#include <string_view>
#include <vector>

using Int = std::int64_t;
using Gemm = void(const char*, const char*, const Int*, const Int*, const Int*, const void*,
                  const void*, const Int*, const void*, const Int*, const void*, void*, const Int*);
using Gesv = void(const Int*, const Int*, void*, const Int*, Int*, void*, const Int*, Int*);
using Getrs = void(const char*, const Int*, const Int*, void*, const Int*, Int*, void*, const Int*,
                   Int*);

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
Gemm dgemm_, dgemm_64_;
Gesv dgesv_, dgesv_64_;
Getrs dgetrs_, dgetrs_64_;

/// Stands for the rest of this program's BLAS.
Int isamax_(const Int* count, const float* /*entries*/, const Int* /*stride*/) {
  return *count < 1 ? 0 : *count;
}
}
// NOLINTEND(readability-identifier-naming)

int main(int argc, char** argv) {
  const bool is_suffixed = argc > 1 && std::string_view(argv[1]) == "suffixed";
  std::vector<double> a{0, 4, 2, 1};
  const std::vector<double> x{1, 2};
  std::vector<double> b(2);
  const Int n = 2;
  const Int one = 1;
  const double alpha = 1;
  const double beta = 0;
  (is_suffixed ? dgemm_64_ : dgemm_)("N", "N", &n, &one, &n, &alpha, a.data(), &n, x.data(), &n,
                                     &beta, b.data(), &n);
  if (b != std::vector<double>{4, 6}) return 1;

  std::vector<double> again = b;
  std::vector<Int> pivots{-1, -1};
  Int info = -1;
  (is_suffixed ? dgesv_64_ : dgesv_)(&n, &one, a.data(), &n, pivots.data(), b.data(), &n, &info);
  if (info != 0 || b != x || pivots != std::vector<Int>{2, 2}) return 1;
  info = -1;
  (is_suffixed ? dgetrs_64_ : dgetrs_)("N", &n, &one, a.data(), &n, pivots.data(), again.data(), &n,
                                       &info);
  return info == 0 && again == x ? 0 : 1;
}
