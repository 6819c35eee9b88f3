#include "batched/problem.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace lockstep::perf {

BatchProblem BatchProblem::of(BatchLayout layout, Index n, Index entries) {
  constexpr Index aligned = 16;
  const Index count = entries / (n * n) / aligned * aligned + (layout.odd ? 1 : 0);
  return {layout, n, std::max<Index>(count, 1)};
}

inspect::BatchProduct BatchProblem::on(const double* inputs, double* c) const {
  const auto whole = [&]<class T>(T* data) -> inspect::StridedBatch<T> {
    if (layout.left) return {data, 1, count, count * n};
    return {data, n * n, n, 1};
  };
  const double* const a = inputs + c_entries();
  const inspect::StridedBatch<const double> shared{a, 0, layout.left ? 1 : n, layout.left ? n : 1};
  return {count, n, layout.shares_a ? shared : whole(a), whole(inputs), whole(c)};
}

BatchCheck::BatchCheck(const inspect::BatchProduct& batch)
    : batch_(batch), x_(batch.order), rows_(batch.count * batch.order) {
  const Index n = batch.order;
  std::mt19937_64 random(n);
  for (double& entry : x_) entry = std::uniform_real_distribution<double>(1, 2)(random);

#pragma omp parallel
  {
    std::vector<long double> bx(n);
    std::vector<double> sizes(n);
#pragma omp for schedule(static)
    for (Index matrix = 0; matrix < batch.count; ++matrix) {
      for (Index k = 0; k < n; ++k) {
        long double sum = 0;
        double size = 0;
        for (Index j = 0; j < n; ++j) {
          const double b = *batch.b.at(matrix, k, j);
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
          const double a = *batch.a.at(matrix, i, k);
          sum += a * bx[k];
          size += std::abs(a) * sizes[k];
        }
        rows_[matrix * n + i] = {static_cast<double>(sum), size};
      }
    }
  }
}

Verdict BatchCheck::operator()() const {
  const Index n = batch_.order;
  const double tolerance = static_cast<double>(n + 3) * std::numeric_limits<double>::epsilon() / 2;
  Verdict verdict;
#pragma omp parallel
  {
    Verdict own;
#pragma omp for schedule(static)
    for (Index matrix = 0; matrix < batch_.count; ++matrix) {
      for (Index i = 0; i < n; ++i) {
        const Row row = rows_[matrix * n + i];
        long double miss = -row.expected;
        for (Index j = 0; j < n; ++j) {
          miss += static_cast<long double>(*batch_.c.at(matrix, i, j)) * x_[j];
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
