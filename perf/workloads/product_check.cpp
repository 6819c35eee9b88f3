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

/// op(stored).
class OpView {
 public:
  OpView(const HostMatrix& stored, char op) : stored_(stored), transposed_(op != 'N') {}

  [[nodiscard]] Index rows() const { return transposed_ ? stored_.cols() : stored_.rows(); }
  [[nodiscard]] Index cols() const { return transposed_ ? stored_.rows() : stored_.cols(); }
  [[nodiscard]] std::complex<double> get(Index i, Index j) const {
    return transposed_ ? stored_.get(j, i) : stored_.get(i, j);
  }

 private:
  const HostMatrix& stored_;
  bool transposed_;
};

std::vector<Wide> times(const OpView& matrix, const std::vector<Wide>& x) {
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
std::vector<Index> sampled(Index extent, Index depth) {
  const Index most = depth <= Index{1} << 14 ? 64 : 8;
  const Index count = std::min(extent, most);
  std::vector<Index> indices(count);
  for (Index s = 1; s < count; ++s) indices[s] = s * (extent - 1) / (count - 1);
  return indices;
}

}  // namespace

ProductCheck::ProductCheck(const HostMatrix& stored_a, const HostMatrix& stored_b, char op_a,
                           char op_b)
    : unit_roundoff_(stored_a.type().unit_roundoff()) {
  const OpView a(stored_a, op_a);
  const OpView b(stored_b, op_b);
  const Index depth = a.cols();
  depth_ = static_cast<double>(depth);
  const std::vector<Index> rows = sampled(a.rows(), depth);
  const std::vector<Index> cols = sampled(b.cols(), depth);
  samples_.resize(rows.size() * cols.size());
#pragma omp parallel for schedule(static)
  for (std::size_t r = 0; r < rows.size(); ++r) {
    std::vector<std::complex<double>> row(depth);
    for (Index k = 0; k < depth; ++k) row[k] = a.get(rows[r], k);
    for (std::size_t c = 0; c < cols.size(); ++c) {
      Sample sample{rows[r], cols[c], 0, 0};
      for (Index k = 0; k < depth; ++k) {
        const std::complex<double> entry = b.get(k, cols[c]);
        sample.value += times(row[k], entry);
        sample.magnitude += modulus(row[k]) * modulus(entry);
      }
      samples_[r * cols.size() + c] = sample;
    }
  }
  for (const Sample& s : samples_) largest_magnitude_ = std::max(largest_magnitude_, s.magnitude);

  weights_.resize(b.cols());
  std::mt19937 random(1);
  std::uniform_real_distribution<double> size(1, 2);
  for (Wide& weight : weights_) weight = random() % 2 == 0 ? size(random) : -size(random);
  projection_ = times(a, times(b, weights_));
}

Verdict ProductCheck::operator()(const HostMatrix& c, int strassen_depth, int repeats) const {
  // Rounding errors add up like a random walk. The worst case, which grows with k and not with its
  // root, would let a wrong entry of a large single-precision product pass. Each addition to C
  // rounds once more.
  const double tolerance =
      (4 * std::sqrt(depth_) * std::pow(4, strassen_depth) + (repeats - 1)) * unit_roundoff_;
  const auto distance = [&](Wide claim, Wide truth) {
    const Wide miss = claim / static_cast<long double>(repeats) - truth;
    return std::hypot(static_cast<double>(miss.real()), static_cast<double>(miss.imag()));
  };

  Verdict verdict;
  for (const Sample& sample : samples_) {
    const double error = distance(c.get(sample.row, sample.col), sample.value);
    const double scale = strassen_depth > 0 ? largest_magnitude_ : sample.magnitude;
    verdict.add(error == 0 ? 0 : error / sample.magnitude, error <= tolerance * scale);
  }

  const std::vector<Wide> claimed = times(OpView(c, 'N'), weights_);
  const double limit = tolerance * largest_magnitude_ * std::sqrt(static_cast<double>(c.cols()));
  for (Index i = 0; i < c.rows(); ++i) {
    verdict.add(0, distance(claimed[i], projection_[i]) <= limit);
  }
  return verdict;
}

}  // namespace lockstep::perf
