#include "solvers/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

#include "inspect/routines.hpp"
#include "support/timing.hpp"

namespace lockstep::perf {
namespace {

using Exact = std::complex<long double>;

HostMatrix with_rows(const HostMatrix& matrix, Index rows) {
  HostMatrix result(matrix.type(), rows, matrix.cols());
  for (Index j = 0; j < matrix.cols(); ++j) {
    for (Index i = 0; i < std::min(rows, matrix.rows()); ++i) result.set(i, j, matrix.get(i, j));
  }
  return result;
}

}  // namespace

double least_squares_bytes(ScalarType type, double rows, double cols, double sides) {
  return static_cast<double>(type.bytes()) * (3 * rows * cols + 4 * std::max(rows, cols) * sides);
}

HostMatrix solve_least_squares(const Device& device, const HostMatrix& a, const HostMatrix& b,
                               double& seconds) {
  HostMatrix factors = a;
  HostMatrix x = with_rows(b, std::max(a.rows(), a.cols()));
  const auto of_a = device.copy_of(factors);
  const auto of_x = device.copy_of(x);
  seconds = seconds_of([&] {
    inspect::gels(device.processor(),
                  {a.type(), a.rows(), a.cols(), b.cols(), of_a.get(), of_x.get()});
    device.wait();
  });
  device.download(x, of_x.get());
  return with_rows(x, a.cols());
}

Residual least_squares_residual(const HostMatrix& a, const HostMatrix& x, const HostMatrix& b,
                                Index column) {
  // Of squares.
  long double of_a = 0;
  long double of_x = 0;
  long double of_b = 0;
  long double of_product = 0;
  long double of_residual = 0;
  long double of_gradient = 0;

  std::vector<Exact> residual(a.rows());
  for (Index j = 0; j < a.cols(); ++j) {
    const Exact unknown = x.get(j, column);
    of_x += std::norm(unknown);
    for (Index i = 0; i < a.rows(); ++i) {
      of_a += std::norm(Exact(a.get(i, j)));
      residual[i] += Exact(a.get(i, j)) * unknown;
    }
  }
  for (Index i = 0; i < a.rows(); ++i) {
    of_product += std::norm(residual[i]);
    of_b += std::norm(Exact(b.get(i, column)));
    residual[i] -= b.get(i, column);
    of_residual += std::norm(residual[i]);
  }
  const bool is_tall = a.rows() > a.cols();
  for (Index j = 0; is_tall && j < a.cols(); ++j) {
    Exact sum = 0;
    for (Index i = 0; i < a.rows(); ++i) sum += std::conj(Exact(a.get(i, j))) * residual[i];
    of_gradient += std::norm(sum) / of_a;
  }

  Residual result =
      Residual::of(std::sqrt(is_tall ? of_gradient : of_residual), std::sqrt(of_a), std::sqrt(of_x),
                   std::sqrt(of_b), std::max(a.rows(), a.cols()), a.type());
  result.norm = static_cast<double>(std::sqrt(of_residual));
  // Against A x, as most of b may lie outside of the range of A.
  const auto order = static_cast<long double>(std::min(a.rows(), a.cols()));
  result.growth = of_x == 0 ? 0 : static_cast<double>(std::sqrt(of_a / order * of_x / of_product));
  return result;
}

}  // namespace lockstep::perf
