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

void raise_to(double& most, long double value) {
  if (value > most || std::isnan(value)) most = static_cast<double>(value);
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

Exact Exact::mirrored(bool is_lower, char op) const {
  Exact whole = under(op);
  for (Index j = 0; j < cols; ++j) {
    for (Index i = is_lower ? j : 0; i < (is_lower ? rows : j + 1); ++i) {
      whole(i, j) = (*this)(i, j);
    }
    if (op == 'C') whole(j, j).imag(0);
  }
  return whole;
}

Exact Exact::corner(Index height, Index width) const {
  Exact part{height, width, unit};
  for (Index j = 0; j < width; ++j) {
    for (Index i = 0; i < height; ++i) part(i, j) = (*this)(i, j);
  }
  return part;
}

Exact Exact::identity(Index rows, Index cols, double unit) {
  Exact ones{rows, cols, unit};
  for (Index k = 0; k < std::min(rows, cols); ++k) ones(k, k) = 1;
  return ones;
}

Exact Exact::operator*(const Exact& other) const {
  Exact product{rows, other.cols, unit};
  for (Index j = 0; j < other.cols; ++j) {
    for (Index l = 0; l < cols; ++l) {
      for (Index i = 0; i < rows; ++i) product(i, j) += (*this)(i, l) * other(l, j);
    }
  }
  return product;
}

Exact Exact::operator*(Number factor) const {
  Exact product = *this;
  for (Number& entry : product.entries) entry *= factor;
  return product;
}

Exact Exact::operator+(const Exact& other) const {
  Exact sum = *this;
  std::ranges::transform(entries, other.entries, sum.entries.begin(), std::plus());
  return sum;
}

double units_between(const Exact& found, const Exact& wanted) {
  double most = 0;
  for (Index e = 0; e < std::ssize(found.entries); ++e) {
    raise_to(most, modulus(found.entries[e] - wanted.entries[e]) / found.unit);
  }
  return most;
}

double units_by_columns(const Exact& found, const Exact& wanted) {
  double most = 0;
  for (Index j = 0; j < found.cols; ++j) {
    long double difference = 0;
    long double length = 0;
    for (Index i = 0; i < found.rows; ++i) {
      difference += std::norm(found(i, j) - wanted(i, j));
      length += std::norm(wanted(i, j));
    }
    if (difference != 0) raise_to(most, std::sqrt(difference / length) / found.unit);
  }
  return most;
}

double units_from_orthonormal(const Exact& q) {
  return units_between(q.under('C') * q, Exact::identity(q.cols, q.cols, q.unit));
}

std::string fault_of_cholesky(const Exact& a, const Exact& factor, bool is_lower) {
  const Exact l = factor.triangle(is_lower, false).under(is_lower ? 'N' : 'C');
  return fault_of_product(a, l, l.under('C'));
}

std::string fault_of_factors(Exact a, const Exact& factors, const std::vector<int>& pivots) {
  const Index order = std::min(a.rows, a.cols);
  for (Index i = 0; i < order; ++i) {
    if (pivots[i] <= i || pivots[i] > a.rows) {
      return "pivot " + std::to_string(i) + " is out of range";
    }
    for (Index j = 0; j < a.cols; ++j) std::swap(a(i, j), a(pivots[i] - 1, j));
  }
  const Exact l = factors.corner(a.rows, order).triangle(true, true);
  for (const Exact::Number multiplier : l.entries) {
    const long double most =
        multiplier.imag() == 0 ? 1 : std::numbers::sqrt2_v<long double>;  // by |re| + |im|
    if (!(modulus(multiplier) <= most * (1 + 4 * a.unit))) return "a pivot was not the largest";
  }
  return fault_of_product(a, l, factors.corner(order, a.cols).triangle(false, false));
}

std::string fault_of_substitution(const Exact& triangle, const Exact& x, const Exact& b,
                                  Exact::Number alpha) {
  return fault_of_product(b * alpha, triangle, x);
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
