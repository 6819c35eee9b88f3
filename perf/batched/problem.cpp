#include "batched/problem.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace lockstep::perf {

using detail::batched::Batch;
using detail::batched::Steps;

BatchProblem BatchProblem::of(BatchLayout layout, Index n, Index entries) {
  constexpr Index aligned = 16;
  const Index count = entries / (n * n) / aligned * aligned + (layout.odd ? 1 : 0);
  return {layout, n, std::max<Index>(count, 1)};
}

Batch<double> BatchProblem::on(const double* inputs, double* c) const {
  const Steps steps = layout.left ? Steps{1, count, count * n} : Steps{n * n, n, 1};
  const Steps shared = layout.left ? Steps{0, 1, n} : Steps{0, n, 1};
  return {
      {count, n, n, n},       1, {inputs + c_entries(), layout.shares_a ? shared : steps, false},
      {inputs, steps, false}, 0, {c, steps, false}};
}

BatchCheck::BatchCheck(const Batch<double>& batch)
    : batch_(batch), x_(batch.extents.n), rows_(batch.extents.count * batch.extents.n) {
  const Index n = batch.extents.n;
  std::mt19937_64 random(n);
  for (double& entry : x_) entry = std::uniform_real_distribution<double>(1, 2)(random);

#pragma omp parallel
  {
    std::vector<long double> bx(n);
    std::vector<double> sizes(n);
#pragma omp for schedule(static)
    for (Index matrix = 0; matrix < batch.extents.count; ++matrix) {
      for (Index k = 0; k < n; ++k) {
        long double sum = 0;
        double size = 0;
        for (Index j = 0; j < n; ++j) {
          const double b = batch.b.value(matrix, k, j);
          sum += static_cast<long double>(b) * x_[j];
          size += std::abs(b) * x_[j];
        }
        bx[k] = sum;
        sizes[k] = size;
      }
      for (Index i = 0; i < n; ++i) {
        long double sum = 0;
        double size = 0;
        for (Index k = 0; k < n; ++k) {
          const double a = batch.a.value(matrix, i, k);
          sum += a * bx[k];
          size += std::abs(a) * sizes[k];
        }
        rows_[matrix * n + i] = {static_cast<double>(sum), size};
      }
    }
  }
}

Verdict BatchCheck::operator()() const {
  const Index n = batch_.extents.n;
  const double tolerance = static_cast<double>(n + 3) * std::numeric_limits<double>::epsilon() / 2;
  Verdict verdict;
#pragma omp parallel
  {
    Verdict own;
#pragma omp for schedule(static)
    for (Index matrix = 0; matrix < batch_.extents.count; ++matrix) {
      for (Index i = 0; i < n; ++i) {
        const Row row = rows_[matrix * n + i];
        long double miss = -row.expected;
        for (Index j = 0; j < n; ++j) {
          miss += static_cast<long double>(batch_.c.value(matrix, i, j)) * x_[j];
        }
        const double error = std::abs(static_cast<double>(miss)) / row.scale;
        own.add(error, error <= tolerance);
      }
    }
#pragma omp critical
    verdict.add(own.error, own.ok);
  }
  return verdict;
}

}  // namespace lockstep::perf
