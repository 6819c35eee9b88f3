#include "support/problems.hpp"

#include <cctype>
#include <sstream>

namespace lockstep::test {
namespace {

using Wide = std::complex<long double>;

template <class T>
Wide widen(T x) {
  return {std::real(x), std::imag(x)};
}

/// An operand with k adjacent: op(A) by rows, or op(B) by columns.
struct Lines {
  std::vector<std::complex<double>> values;
  std::vector<double> sizes;
  double largest = 0;
};

template <class T>
Lines lines_of(const Problem<T>& problem, const Placement& matrix, bool by_rows, bool conjugate) {
  Lines lines;
  for (Index x = 0; x < (by_rows ? matrix.rows : matrix.cols); ++x) {
    for (Index k = 0; k < (by_rows ? matrix.cols : matrix.rows); ++k) {
      const std::complex<double> value =
          problem.buffer[by_rows ? matrix.at(x, k) : matrix.at(k, x)];
      lines.values.push_back(conjugate ? std::conj(value) : value);
      lines.largest = std::max(lines.largest, lines.sizes.emplace_back(std::abs(value)));
    }
  }
  return lines;
}

}  // namespace

template <class T>
Reference<T>::Reference(const Problem<T>& problem) : problem_(problem) {
  const int op_a = std::toupper(problem.trans_a[0]);
  const int op_b = std::toupper(problem.trans_b[0]);
  const Lines a = lines_of(problem, problem.a, op_a == 'N', op_a == 'C');
  const Lines b = lines_of(problem, problem.b, op_b != 'N', op_b == 'C');
  const Index depth = problem.alpha == T(0) ? 0 : op_a == 'N' ? problem.a.cols : problem.a.rows;
  depth_ = static_cast<double>(depth);
  units_ = depth_ + 3;
  largest_product_ = std::abs(problem.alpha) * a.largest * b.largest;

  for (Index j = 0; j < problem.c.cols; ++j) {
    for (Index i = 0; i < problem.c.rows; ++i) {
      const auto* x = a.values.data() + i * depth;
      const auto* y = b.values.data() + j * depth;
      long double re = 0;
      long double im = 0;
      double products = 0;
      for (Index k = 0; k < depth; ++k) {
        const long double x_re = x[k].real();
        re += x_re * y[k].real();
        if constexpr (!std::is_floating_point_v<T>) {
          const long double x_im = x[k].imag();
          re -= x_im * y[k].imag();
          im += x_re * y[k].imag() + x_im * y[k].real();
        }
        products += a.sizes[i * depth + k] * b.sizes[j * depth + k];
      }
      const Wide kept = problem.beta == T(0)
                            ? Wide()
                            : widen(problem.beta) * widen(problem.buffer[problem.c.at(i, j)]);
      entries_.push_back({widen(problem.alpha) * Wide(re, im) + kept,
                          std::abs(problem.alpha) * products, static_cast<double>(std::abs(kept))});
    }
  }
}

template <class T>
std::string Reference<T>::fault(std::vector<T> buffer, int strassen_depth) const {
  const double unit =
      std::numeric_limits<RealOf<T>>::epsilon() / 2 * (std::is_floating_point_v<T> ? 1 : 3);
  const double leaf = std::ceil(depth_ / std::pow(2, strassen_depth));
  const double growth = std::pow(12, strassen_depth) * (leaf * leaf + 5 * leaf);

  const Placement& c = problem_.c;
  for (Index j = 0; j < c.cols; ++j) {
    for (Index i = 0; i < c.rows; ++i) {
      const Entry& entry = entries_[i + j * c.rows];
      const double bound = unit * (strassen_depth == 0 ? units_ * (entry.products + entry.kept)
                                                       : growth * (largest_product_ + entry.kept));
      const Wide miss = widen(buffer[c.at(i, j)]) - entry.value;
      if (!(std::hypot(static_cast<double>(miss.real()), static_cast<double>(miss.imag())) <=
            bound)) {
        std::ostringstream text;
        text << "C(" << i << ", " << j << ") of " << c.rows << " x " << c.cols << ", k = " << depth_
             << ", " << problem_.trans_a << problem_.trans_b << ", is " << buffer[c.at(i, j)]
             << " and should be " << entry.value << " within " << bound;
        return text.str();
      }
      buffer[c.at(i, j)] = problem_.buffer[c.at(i, j)];
    }
  }
  return same_bits(buffer, problem_.buffer) ? "" : "memory outside C was written";
}

template class Reference<float>;
template class Reference<double>;
template class Reference<std::complex<float>>;
template class Reference<std::complex<double>>;

}  // namespace lockstep::test
