// Fits a parabola to samples of a sine, in two ways, and makes an orthonormal basis of the powers.

#include <Kokkos_Core.hpp>

#include <cmath>
#include <cstdio>
#include <exception>

#include <lockstep/dense/cholesky.hpp>
#include <lockstep/dense/gemm.hpp>
#include <lockstep/dense/qr.hpp>
#include <lockstep/dense/symmetric.hpp>

using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft>;

auto on_host(const Matrix& matrix) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), matrix);
}

void fit() {
  constexpr int m = 1000;
  constexpr int n = 3;
  const Matrix powers("powers", m, n);
  const Matrix samples("samples", m, 1);
  Kokkos::parallel_for(
      "sample", m, KOKKOS_LAMBDA(int i) {
        const double t = (i + 0.5) / m;
        for (int j = 0; j < n; ++j) powers(i, j) = pow(t, j);
        samples(i, 0) = sin(M_PI * t);
      });

  // By the normal equations, which is quick but squares the condition number.
  const Matrix gram("gram", n, n);
  const Matrix x("x", n, 1);
  lockstep::syrk("L", "T", 1.0, powers, 0.0, gram);
  lockstep::gemm("T", "N", 1.0, powers, samples, 0.0, x);
  lockstep::posv("L", gram, x);
  std::printf("t^2 by Cholesky: %.4f\n", on_host(x)(2, 0));

  // By QR, which overwrites its matrix, and leaves the solution in the first rows of B.
  const Matrix factors("factors", m, n);
  Kokkos::deep_copy(factors, powers);
  lockstep::gels("N", factors, samples);
  std::printf("t^2 by QR: %.4f\n", on_host(samples)(2, 0));

  lockstep::orthonormalize(powers);
  lockstep::syrk("L", "T", 1.0, powers, 0.0, gram);
  std::printf("the last column's length: %.12f\n", on_host(gram)(2, 2));
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {
    fit();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
