#include "workloads/product_check.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace lockstep::perf {
namespace {

using Wide = std::complex<long double>;

/// Spelled out, because std::complex's own product is a library call that attends to infinities.
Wide times(Wide a, Wide b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

double modulus(std::complex<double> z) {
  return std::sqrt(z.real() * z.real() + z.imag() * z.imag());
}

std::vector<Wide> times(const HostMatrix& matrix, const std::vector<Wide>& x) {
  constexpr Index band = 16;
  std::vector<Wide> result(matrix.rows());
#pragma omp parallel for schedule(static)
  for (Index top = 0; top < matrix.rows(); top += band) {
    for (Index left = 0; left < matrix.cols(); left += band) {
      for (Index i = top; i < std::min(top + band, matrix.rows()); ++i) {
        Wide sum = 0;
        for (Index j = left; j < std::min(left + band, matrix.cols()); ++j) {
          sum += times(matrix.get(i, j), x[j]);
        }
        result[i] += sum;
      }
    }
  }
  return result;
}

/// Evenly spread, from the first index to the last.
std::vector<Index> sampled(Index extent) {
  const Index count = std::min<Index>(extent, 64);
  std::vector<Index> indices(count);
  for (Index s = 1; s < count; ++s) indices[s] = s * (extent - 1) / (count - 1);
  return indices;
}

}  // namespace

ProductCheck::ProductCheck(const HostMatrix& a, const HostMatrix& b)
    : unit_roundoff_(a.type().single ? 0x1p-24 : 0x1p-53),
      depth_(static_cast<double>(a.cols())),
      weights_(b.cols()) {
  std::vector<std::complex<double>> row(a.cols());
  for (const Index i : sampled(a.rows())) {
    for (Index k = 0; k < a.cols(); ++k) row[k] = a.get(i, k);
    for (const Index j : sampled(b.cols())) {
      Sample sample{i, j, 0, 0};
      for (Index k = 0; k < a.cols(); ++k) {
        sample.value += times(row[k], b.get(k, j));
        sample.magnitude += modulus(row[k]) * modulus(b.get(k, j));
      }
      largest_magnitude_ = std::max(largest_magnitude_, sample.magnitude);
      samples_.push_back(sample);
    }
  }

  std::mt19937 random(1);
  std::uniform_real_distribution<double> size(1, 2);
  for (Wide& weight : weights_) weight = random() % 2 == 0 ? size(random) : -size(random);
  projection_ = times(a, times(b, weights_));
}

Verdict ProductCheck::operator()(const HostMatrix& c, int strassen_depth) const {
  // Rounding errors add up like a random walk. The worst case, which grows with k and not with its
  // root, would let a wrong entry of a large single-precision product pass.
  const double tolerance = 4 * std::sqrt(depth_) * unit_roundoff_ * std::pow(4, strassen_depth);
  const auto distance = [](Wide x, Wide y) { return static_cast<double>(std::abs(x - y)); };

  Verdict verdict;
  for (const Sample& sample : samples_) {
    const double error = distance(c.get(sample.row, sample.col), sample.value);
    const double scale = strassen_depth > 0 ? largest_magnitude_ : sample.magnitude;
    verdict.add(error == 0 ? 0 : error / sample.magnitude, error <= tolerance * scale);
  }

  const std::vector<Wide> claimed = times(c, weights_);
  const double limit = tolerance * largest_magnitude_ * std::sqrt(static_cast<double>(c.cols()));
  for (Index i = 0; i < c.rows(); ++i) {
    verdict.add(0, distance(claimed[i], projection_[i]) <= limit);
  }
  return verdict;
}

}  // namespace lockstep::perf
