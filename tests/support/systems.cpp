#include "support/systems.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lockstep::test {
namespace {

long double modulus(Exact::Number x) {
  return std::sqrt(x.real() * x.real() + x.imag() * x.imag());
}

std::string place_of(Index i, Index j) {
  return "(" + std::to_string(i) + ", " + std::to_string(j) + ")";
}

/// |C - A B| <= (k + 3) u |A||B|. The three are for a division and a scaling.
std::string fault_of_product(const Exact& c, const Exact& a, const Exact& b) {
  const Exact rows = a.under('T');
  const auto sizes_of = [](const Exact& matrix) {
    std::vector<long double> sizes(matrix.entries.size());
    std::ranges::transform(matrix.entries, sizes.begin(), modulus);
    return sizes;
  };
  const std::vector<long double> of_rows = sizes_of(rows);
  const std::vector<long double> of_b = sizes_of(b);
  const Index depth = a.cols;
  for (Index j = 0; j < c.cols; ++j) {
    for (Index i = 0; i < c.rows; ++i) {
      Exact::Number rest = c(i, j);
      long double sizes = 0;
      for (Index l = 0; l < depth; ++l) {
        const long double size = of_rows[l + i * depth] * of_b[l + j * depth];
        if (size != 0) rest -= rows(l, i) * b(l, j);
        sizes += size;
      }
      if (!(modulus(rest) <= static_cast<double>(depth + 3) * a.unit * sizes)) {
        return "entry " + place_of(i, j) + " is off";
      }
    }
  }
  return "";
}

Exact corner(const Exact& matrix, Index rows, Index cols) {
  Exact part{rows, cols, matrix.unit};
  for (Index j = 0; j < cols; ++j) {
    for (Index i = 0; i < rows; ++i) part(i, j) = matrix(i, j);
  }
  return part;
}

}  // namespace

Exact Exact::under(char op) const {
  if (op == 'N') return *this;
  Exact turned{cols, rows, unit};
  for (Index j = 0; j < cols; ++j) {
    for (Index i = 0; i < rows; ++i) {
      turned(j, i) = op == 'C' ? std::conj((*this)(i, j)) : (*this)(i, j);
    }
  }
  return turned;
}

Exact Exact::triangle(bool is_lower, bool has_unit_diagonal) const {
  Exact part = *this;
  for (Index j = 0; j < cols; ++j) {
    for (Index i = 0; i < rows; ++i) {
      if (is_lower ? i < j : i > j) part(i, j) = 0;
      if (i == j && has_unit_diagonal) part(i, j) = 1;
    }
  }
  return part;
}

std::string fault_of_factors(Exact a, const Exact& factors, const std::vector<int>& pivots) {
  const Index order = std::min(a.rows, a.cols);
  for (Index i = 0; i < order; ++i) {
    if (pivots[i] <= i || pivots[i] > a.rows) {
      return "pivot " + std::to_string(i) + " is out of range";
    }
    for (Index j = 0; j < a.cols; ++j) std::swap(a(i, j), a(pivots[i] - 1, j));
  }
  const Exact l = corner(factors, a.rows, order).triangle(true, true);
  for (const Exact::Number multiplier : l.entries) {
    const long double most =
        multiplier.imag() == 0 ? 1 : std::numbers::sqrt2_v<long double>;  // by |re| + |im|
    if (!(modulus(multiplier) <= most * (1 + 4 * a.unit))) return "a pivot was not the largest";
  }
  return fault_of_product(a, l, corner(factors, order, a.cols).triangle(false, false));
}

std::string fault_of_substitution(const Exact& triangle, const Exact& x, const Exact& b,
                                  Exact::Number alpha) {
  Exact scaled = b;
  for (Exact::Number& entry : scaled.entries) entry *= alpha;
  return fault_of_product(scaled, triangle, x);
}

std::string fault_of_solution(const Exact& a, const Exact& x, const Exact& b, double units) {
  std::vector<long double> row_sums(a.rows);
  for (Index e = 0; e < a.rows * a.cols; ++e) row_sums[e % a.rows] += modulus(a.entries[e]);
  for (Index j = 0; j < b.cols && b.rows > 0; ++j) {
    std::vector<Exact::Number> rest(b.entries.begin() + j * b.rows,
                                    b.entries.begin() + (j + 1) * b.rows);
    long double largest = 0;
    for (Index l = 0; l < a.cols; ++l) {
      largest = std::max(largest, modulus(x(l, j)));
      for (Index i = 0; i < a.rows; ++i) rest[i] -= a(i, l) * x(l, j);
    }
    const long double bound = units * a.unit * std::ranges::max(row_sums) * largest;
    for (Index i = 0; i < a.rows; ++i) {
      if (!(modulus(rest[i]) <= bound) || std::isinf(bound)) {
        return "residual " + place_of(i, j) + " is too large";
      }
    }
  }
  return "";
}

}  // namespace lockstep::test
