#include "solvers/residual.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace lockstep::perf {
namespace {

struct RowSums {
  long double re = 0;  ///< of A x
  long double im = 0;
  long double sizes = 0;  ///< of A
};

/// A few columns at a time, so that the sums stay in registers and the columns in the cache.
template <class T>
void add_up_rows(const HostMatrix& a, const HostMatrix& x, Index column,
                 std::vector<RowSums>& sums) {
  constexpr Index height = 512;
  constexpr Index width = 8;
  const Index n = a.rows();
  const T* const entries = reinterpret_cast<const T*>(a.bytes().data());
  const T* const unknowns = reinterpret_cast<const T*>(x.bytes().data()) + column * n;
#pragma omp parallel for schedule(dynamic)
  for (Index top = 0; top < n; top += height) {
    for (Index left = 0; left < n; left += width) {
      for (Index i = top; i < std::min(top + height, n); ++i) {
        RowSums own = sums[i];
        for (Index j = left; j < std::min(left + width, n); ++j) {
          const T entry = entries[i + j * n];
          const long double re = std::real(entry);
          own.sizes += std::abs(entry);
          own.re += re * std::real(unknowns[j]);
          if constexpr (!std::is_floating_point_v<T>) {
            const long double im = entry.imag();
            own.re -= im * unknowns[j].imag();
            own.im += re * unknowns[j].imag() + im * unknowns[j].real();
          }
        }
        sums[i] = own;
      }
    }
  }
}

/// Keeps a NaN.
void raise_to(long double& most, long double value) {
  if (value > most || std::isnan(value)) most = value;
}

}  // namespace

Residual Residual::of(long double of_residual, long double of_a, long double of_x, long double of_b,
                      Index order, ScalarType type) {
  const auto ratio = [](long double above, long double below) {
    return static_cast<double>(above == 0 ? 0 : above / below);
  };
  const double relative = ratio(of_residual, of_a * of_x + of_b);
  return {static_cast<double>(of_residual), relative,
          ratio(relative, type.unit_roundoff() * static_cast<double>(order)),
          ratio(of_a * of_x, of_b)};
}

Residual residual_of(const HostMatrix& a, const HostMatrix& x, const HostMatrix& b, Index column) {
  std::vector<RowSums> sums(a.rows());
  a.type().visit([&]<class T>(T) { add_up_rows<T>(a, x, column, sums); });

  long double of_residual = 0;
  long double of_a = 0;
  long double of_x = 0;
  long double of_b = 0;
  for (Index i = 0; i < a.rows(); ++i) {
    const std::complex<double> wanted = b.get(i, column);
    raise_to(of_residual, std::hypot(sums[i].re - wanted.real(), sums[i].im - wanted.imag()));
    raise_to(of_a, sums[i].sizes);
    raise_to(of_x, std::abs(x.get(i, column)));
    raise_to(of_b, std::abs(wanted));
  }
  return Residual::of(of_residual, of_a, of_x, of_b, a.rows(), a.type());
}

}  // namespace lockstep::perf
