#include "workloads/exact_product.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::perf {
namespace {

/// Rows of A or columns of B, one after another, divided by a power of two.
struct ScaledLines {
  struct Value {
    double re;
    double im;
    double size;
  };
  std::vector<Value> values;
  int exponent = 0;
};

ScaledLines scaled_lines(const HostMatrix& matrix, bool rows) {
  const Index count = rows ? matrix.rows() : matrix.cols();
  const Index depth = rows ? matrix.cols() : matrix.rows();
  ScaledLines lines{std::vector<ScaledLines::Value>(count * depth)};
  double largest = 0;
#pragma omp parallel for schedule(static) reduction(max : largest)
  for (Index e = 0; e < count * depth; ++e) {
    const auto z = rows ? matrix.get(e / depth, e % depth) : matrix.get(e % depth, e / depth);
    lines.values[e] = {z.real(), z.imag(), std::abs(z)};
    largest = std::max(largest, lines.values[e].size);
  }
  lines.exponent = largest > 0 ? std::ilogb(largest) : 0;
  const double scale = std::ldexp(1.0, -lines.exponent);
  for (auto& value : lines.values) value = {value.re * scale, value.im * scale, value.size * scale};
  return lines;
}

}  // namespace

void ExactProduct::Sum::add(double x, double y) {
  const double product = x * y;
  const double sum = high + product;
  const double taken = sum - high;
  low += (high - (sum - taken)) + (product - taken) + std::fma(x, y, -product);
  high = sum;
}

ExactProduct::ExactProduct(const HostMatrix& a, const HostMatrix& b)
    : bound_(static_cast<double>(a.cols() + 3) * (a.type().complex ? 3 : 1) *
             a.type().unit_roundoff()),
      entries_(a.rows() * b.cols()) {
  const ScaledLines rows = scaled_lines(a, true);
  const ScaledLines cols = scaled_lines(b, false);
  exponent_ = rows.exponent + cols.exponent;
  const Index depth = a.cols();
  const bool complex = a.type().complex;
#pragma omp parallel for schedule(static)
  for (Index e = 0; e < a.rows() * b.cols(); ++e) {
    const auto* x = rows.values.data() + e % a.rows() * depth;
    const auto* y = cols.values.data() + e / a.rows() * depth;
    Entry entry;
    for (Index k = 0; k < depth; ++k) {
      entry.magnitude += x[k].size * y[k].size;
      entry.re.add(x[k].re, y[k].re);
      if (!complex) continue;
      entry.re.add(-x[k].im, y[k].im);
      entry.im.add(x[k].re, y[k].im);
      entry.im.add(x[k].im, y[k].re);
    }
    entries_[e] = entry;
  }
}

Verdict ExactProduct::operator()(const HostMatrix& c) const {
  std::vector<Verdict> columns(c.cols());
#pragma omp parallel for schedule(static)
  for (Index j = 0; j < c.cols(); ++j) {
    for (Index i = 0; i < c.rows(); ++i) {
      const Entry& entry = entries_[i + j * c.rows()];
      const std::complex<double> claim = c.get(i, j);
      const double miss = std::hypot(entry.re.miss_of(std::ldexp(claim.real(), -exponent_)),
                                     entry.im.miss_of(std::ldexp(claim.imag(), -exponent_)));
      const double error = miss == 0 ? 0 : miss / entry.magnitude;
      columns[j].add(error, error <= bound_);
    }
  }
  Verdict verdict;
  for (const Verdict& column : columns) verdict.add(column.error, column.ok);
  return verdict;
}

}  // namespace lockstep::perf
