#include "batched/systems.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

namespace lockstep::perf {
namespace {

using Column = std::vector<double>;

/// The product of a matrix of `rows` rows and x.
template <class Entry>
Column times(Index rows, const Entry& entry, const Column& x) {
  Column y(rows);
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < std::ssize(x); ++j) y[i] += entry(i, j) * x[j];
  }
  return y;
}

double largest_of(const Column& x) {
  double largest = 0;
  for (const double entry : x) {
    largest = std::abs(entry) > largest || std::isnan(entry) ? std::abs(entry) : largest;
  }
  return largest;
}

/// One system, copied out of its batch.
struct OneSystem {
  Index m;
  Index n;
  Column a = Column(m * n);
  Column b = Column(m);
  std::vector<int> pivots = std::vector<int>(m);

  OneSystem(const SolverBatch& batch, Index system) : m(batch.rows), n(batch.cols) {
    for (Index i = 0; i < m; ++i) {
      for (Index j = 0; j < n; ++j) a[i * n + j] = batch.entry(system, i, j);
      b[i] = batch.side(system, i);
      pivots[i] = batch.pivot(system, i);
    }
  }

  double operator()(Index i, Index j) const { return a[i * n + j]; }
  [[nodiscard]] Column transposed_times(const Column& x) const {
    return times(n, [&](Index i, Index j) { return (*this)(j, i); }, x);
  }
  [[nodiscard]] Column lu_times(const Column& x) const {
    const Column ux = times(n, [&](Index i, Index j) { return j >= i ? (*this)(i, j) : 0; }, x);
    Column y =
        times(n, [&](Index i, Index j) { return j < i    ? (*this)(i, j)
                                                : j == i ? 1
                                                         : 0; }, ux);
    for (Index i = n - 1; i >= 0; --i) {
      std::swap(y[i], y[std::clamp<Index>(pivots[i] - 1, 0, n - 1)]);
    }
    return y;
  }
  [[nodiscard]] Column cholesky_times(const Column& x) const {
    const auto l = [&](Index i, Index j) { return j <= i ? (*this)(i, j) : 0; };
    return times(n, l, times(n, [&](Index i, Index j) { return l(j, i); }, x));
  }
};

/// Relative to the largest entries of A and of the vector that it multiplies.
double error_of(BatchRoutine routine, const OneSystem& before, const OneSystem& after) {
  Column x(after.b.begin(), after.b.begin() + (routine == BatchRoutine::gtsv ? after.m : after.n));
  Column left = before.b;
  Column right;
  if (routine == BatchRoutine::getrf || routine == BatchRoutine::potrf ||
      routine == BatchRoutine::syev) {
    x = before.b;
    left = times(before.m, before, x);
  }
  switch (routine) {
    case BatchRoutine::getrf:
      right = after.lu_times(x);
      break;
    case BatchRoutine::getrs:
      right = before.lu_times(x);
      break;
    case BatchRoutine::potrf:
      right = after.cholesky_times(x);
      break;
    case BatchRoutine::potrs:
      right = before.cholesky_times(x);
      break;
    case BatchRoutine::gels:
      left = before.transposed_times(before.b);
      right = before.transposed_times(times(before.m, before, x));
      break;
    case BatchRoutine::syev:
      right = times(
          after.n, [&](Index i, Index j) { return after(i, j) * after.b[j]; },
          after.transposed_times(x));
      break;
    case BatchRoutine::gtsv:
      for (Index i = 0; i < before.m; ++i) {
        right.push_back(before(i, 0) * x[std::max<Index>(i - 1, 0)] + before(i, 1) * x[i] +
                        before(i, 2) * x[std::min(i + 1, before.m - 1)]);
      }
  }
  for (Index i = 0; i < std::ssize(left); ++i) left[i] -= right[i];
  const double size = largest_of(before.a);
  if (routine != BatchRoutine::gels) return largest_of(left) / (size * largest_of(x));
  return largest_of(left) / (size * (size * largest_of(x) + largest_of(before.b)));
}

}  // namespace

void fill_systems(const SolverBatch& batch) {
  const BatchRoutine routine = batch.routine;
  const bool is_symmetric = routine == BatchRoutine::potrf || routine == BatchRoutine::syev;
  const bool is_dominant = routine == BatchRoutine::potrf || routine == BatchRoutine::potrs ||
                           routine == BatchRoutine::getrs;
  const bool is_tridiagonal = routine == BatchRoutine::gtsv;
  const double beside = is_dominant ? 1 / static_cast<double>(batch.cols) : 1;
#pragma omp parallel for schedule(static)
  for (Index s = 0; s < batch.count; ++s) {
    std::minstd_rand random(s * 7919 % 2147483646 + 1);
    const auto uniform = [&] { return std::uniform_real_distribution<double>(-1, 1)(random); };
    random.discard(2);
    for (Index i = 0; i < batch.rows; ++i) {
      for (Index j = 0; j < (is_symmetric ? i + 1 : batch.cols); ++j) {
        batch.entry(s, i, j) = is_dominant && i == j ? 1.5 + uniform() / 2 : beside * uniform();
        if (is_symmetric) batch.entry(s, j, i) = batch.entry(s, i, j);
      }
      batch.side(s, i) = uniform();
      batch.pivot(s, i) = static_cast<int>(i + 1 + random() % (batch.rows - i));
    }
    if (is_tridiagonal) batch.entry(s, 0, 0) = batch.entry(s, batch.rows - 1, 2) = 0;
    batch.info[s] = 0;
  }
}

Verdict judge_systems(const SolverBatch& before, const SolverBatch& after) {
  // LAPACK's tests allow 30 n roundoffs of a norm, which may be n times the largest entry.
  const auto order = static_cast<double>(before.rows);
  const double tolerance = 30 * order * std::sqrt(order) * std::numeric_limits<double>::epsilon();
  Verdict verdict;
#pragma omp parallel
  {
    Verdict own;
#pragma omp for schedule(static)
    for (Index s = 0; s < before.count; ++s) {
      const double error = error_of(before.routine, {before, s}, {after, s});
      own.add(error, error <= tolerance && after.info[s] == 0);
    }
#pragma omp critical
    verdict.add(own.error, own.ok);
  }
  return verdict;
}

}  // namespace lockstep::perf
