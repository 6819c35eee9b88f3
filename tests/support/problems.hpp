#pragma once

// Random gemm problems, and the reference that their results are held to.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "support/engines.hpp"

namespace lockstep::test {

using Random = std::mt19937_64;

template <class T>
using RealOf = decltype(std::abs(T()));

template <class T>
T not_a_number() {
  return T(std::numeric_limits<RealOf<T>>::quiet_NaN());
}

inline Index between(Random& random, Index low, Index high) {
  return std::uniform_int_distribution<Index>(low, high)(random);
}

template <class T>
T random_scalar(Random& random) {
  std::uniform_real_distribution<RealOf<T>> uniform(-1, 1);
  if constexpr (std::is_floating_point_v<T>) {
    return uniform(random);
  } else {
    return {uniform(random), uniform(random)};
  }
}

enum class Layouts : char {
  dense,    ///< column-major with no gaps
  aligned,  ///< either order, with every line on 16 bytes
  any,      ///< either order, gaps between lines and between entries, and any alignment
};

/// Places a matrix at the end of a buffer of `size` entries, and adds to that.
inline Placement place(Random& random, Layouts layouts, Index rows, Index cols, Index& size) {
  const bool any = layouts == Layouts::any;
  const bool by_rows = layouts != Layouts::dense && between(random, 0, 1) == 1;
  const Index step = any && between(random, 0, 3) == 0 ? between(random, 2, 3) : 1;
  const Index unit = layouts == Layouts::aligned ? 4 : 1;
  const Index length = std::max<Index>(by_rows ? cols : rows, 1) * step;
  const Index pitch = detail::round_up(length + (any ? between(random, 0, 3) : 0), unit);
  const Placement matrix{detail::round_up(size + (any ? between(random, 0, 3) : 0), unit), rows,
                         cols,
                         by_rows ? detail::Strides{pitch, step} : detail::Strides{step, pitch}};
  size = rows > 0 && cols > 0 ? matrix.at(rows - 1, cols - 1) + 1 : matrix.offset + 1;
  return matrix;
}

template <class T, class Value>
void fill(Problem<T>& problem, const Placement& matrix, const Value& value) {
  for (Index j = 0; j < matrix.cols; ++j) {
    for (Index i = 0; i < matrix.rows; ++i) problem(matrix, i, j) = value();
  }
}

/// The gaps between the matrices hold NaN, which gives away any read of them.
template <class T>
Problem<T> random_problem(Random& random, detail::Shape shape, Layouts layouts = Layouts::dense,
                          char trans_a = 'N', char trans_b = 'N') {
  const auto [m, n, k] = shape;
  Index size = 0;
  const Placement c = place(random, layouts, m, n, size);
  const Placement a = place(random, layouts, trans_a == 'N' ? m : k, trans_a == 'N' ? k : m, size);
  const Placement b = place(random, layouts, trans_b == 'N' ? k : n, trans_b == 'N' ? n : k, size);
  Problem<T> problem{std::vector<T>(size, not_a_number<T>()), a, b, c, {trans_a}, {trans_b}};
  for (const Placement& matrix : {a, b, c}) {
    fill(problem, matrix, [&] { return random_scalar<T>(random); });
  }
  return problem;
}

/// With random operations and scalars too.
template <class T>
Problem<T> varied_problem(Random& random, detail::Shape shape, Layouts layouts) {
  const char trans_a = "NTC"[between(random, 0, 2)];
  const char trans_b = "NTC"[between(random, 0, 2)];
  Problem<T> problem = random_problem<T>(random, shape, layouts, trans_a, trans_b);
  if (between(random, 0, 1) == 1) problem.alpha = random_scalar<T>(random);
  const Index kind = between(random, 0, 2);
  problem.beta = kind == 2 ? random_scalar<T>(random) : T(static_cast<RealOf<T>>(kind));
  if (kind == 0) fill(problem, problem.c, not_a_number<T>);
  return problem;
}

/// Products of small integers are exact, so no tolerance can hide a wrong term.
template <class T>
void round_to_integers(Problem<T>& problem) {
  const auto round = [](T& x) {
    if constexpr (std::is_floating_point_v<T>) {
      x = std::round(2 * x);
    } else {
      x = {std::round(2 * x.real()), std::round(2 * x.imag())};
    }
  };
  std::ranges::for_each(problem.buffer, round);
  round(problem.alpha);
  round(problem.beta);
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

/// Zeros of either sign are the same number, and so are the NaNs in the gaps.
template <class T>
bool same_number(T x, T y) {
  return x == y || (std::isnan(x) && std::isnan(y));
}

/// The triple loop in long double, with the error bounds of docs/reference/accuracy.md.
template <class T>
class Reference {
 public:
  explicit Reference(const Problem<T>& problem);

  /// What is wrong with a buffer after the call, or nothing. Outside C no bit may change.
  [[nodiscard]] std::string fault(std::vector<T> buffer, int strassen_depth = 0) const;

  /// Holds results to the tighter bound of residues.
  [[nodiscard]] Reference for_residues() const {
    Reference tighter = *this;
    tighter.units_ = std::min(depth_, 3 * std::sqrt(depth_)) + 3;
    return tighter;
  }

 private:
  struct Entry {
    std::complex<long double> value;
    double products;  ///< |alpha| |A||B|
    double kept;      ///< |beta| |C|
  };

  Problem<T> problem_;
  double depth_ = 0;
  double units_ = 0;            ///< of roundoff, in the entrywise bound
  double largest_product_ = 0;  ///< |alpha| max|A| max|B|
  std::vector<Entry> entries_;
};

}  // namespace lockstep::test
