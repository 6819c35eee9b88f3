#include "solvers/probes.hpp"

#include <algorithm>
#include <cmath>
#include <valarray>

#include "workloads/gemm.hpp"

namespace lockstep::perf {
namespace {

using Vector = std::valarray<double>;

enum class Part : char { all, lower, below, upper };

/// Some entries of a matrix of doubles.
struct Entries {
  const HostMatrix& matrix;
  Part part = Part::all;

  [[nodiscard]] const double* column(Index j) const {
    return reinterpret_cast<const double*>(matrix.bytes().data()) + j * matrix.rows();
  }
  [[nodiscard]] Index first(Index j) const {
    return part == Part::lower ? j : part == Part::below ? j + 1 : 0;
  }
  [[nodiscard]] Index end(Index j) const { return part == Part::upper ? j + 1 : matrix.rows(); }

  [[nodiscard]] Vector times(const Vector& x) const {
    constexpr Index height = 1024;
    Vector y(matrix.rows());
#pragma omp parallel for schedule(dynamic)
    for (Index top = 0; top < matrix.rows(); top += height) {
      for (Index j = 0; j < matrix.cols(); ++j) {
        for (Index i = std::max(top, first(j)); i < std::min(top + height, end(j)); ++i) {
          y[i] += column(j)[i] * x[j];
        }
      }
    }
    return y;
  }

  [[nodiscard]] double dot(Index j, const Vector& x) const {
    long double sum = 0;
    for (Index i = first(j); i < end(j); ++i) sum += column(j)[i] * x[i];
    return static_cast<double>(sum);
  }

  [[nodiscard]] Vector transposed_times(const Vector& x) const {
    Vector y(matrix.cols());
#pragma omp parallel for schedule(dynamic)
    for (Index j = 0; j < matrix.cols(); ++j) y[j] = dot(j, x);
    return y;
  }
};

double norm(const Vector& x) { return std::sqrt((x * x).sum()); }
double error_of(const Vector& found, const Vector& wanted) {
  return norm(found - wanted) / norm(wanted);
}

Vector symmetric_times(const HostMatrix& lower, const Vector& x) {
  return Entries{lower, Part::lower}.times(x) + Entries{lower, Part::below}.transposed_times(x);
}

Vector reflected(const HostMatrix& factors, const HostMatrix& tau, Vector y) {
  const Entries v{factors, Part::below};
  for (Index j = factors.cols() - 1; j >= 0; --j) {
    const double weight = tau.get(j, 0).real() * (y[j] + v.dot(j, y));
    y[j] -= weight;
    for (Index i = j + 1; i < factors.rows(); ++i) y[i] -= weight * v.column(j)[i];
  }
  return y;
}

}  // namespace

double probed_error(inspect::DenseRoutine routine, const HostMatrix& before,
                    const HostMatrix& after, const HostMatrix& result) {
  const HostMatrix drawn = random_matrix({}, before.cols(), 1, 3);
  const Vector x(Entries{drawn}.column(0), drawn.rows());
  const Entries a{before};
  using enum inspect::DenseRoutine;
  if (routine == syrk) return error_of(symmetric_times(result, x), a.times(a.transposed_times(x)));
  if (routine == potrf) {
    const Entries l{after, Part::lower};
    return error_of(l.times(l.transposed_times(x)), symmetric_times(before, x));
  }
  const Vector y = a.times(x);
  if (routine == geqrf) {
    const Vector by_r = Entries{after, Part::upper}.times(x);
    return error_of(reflected(after, result, by_r), y) + std::abs(norm(by_r) / norm(y) - 1);
  }
  const Entries q{after};
  return error_of(q.transposed_times(q.times(x)), x) + error_of(q.times(q.transposed_times(y)), y);
}

}  // namespace lockstep::perf
