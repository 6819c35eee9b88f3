// The measures are those of LAPACK's own tests: residuals in units of n * roundoff * norm. LAPACK
// accepts 30 such units.

#include "small/verdicts.hpp"

#include <algorithm>
#include <cmath>

#include "small/lapack.hpp"

namespace lockstep::test {
namespace {

using Number = Exact::Number;

constexpr double accepted_units = 10;

long double norm_of(const Exact& a) {
  long double squares = 0;
  for (const Number& entry : a.entries) {
    squares += entry.real() * entry.real() + entry.imag() * entry.imag();
  }
  return std::sqrt(squares);
}

Exact corner_of(const Exact& a, Index rows, Index cols) {
  Exact part{rows, cols, a.unit};
  for (Index e = 0; e < rows * cols; ++e) part.entries[e] = a(e % rows, e / rows);
  return part;
}

Exact diagonal_of(const Exact& values) {
  Exact d{values.rows, values.rows, values.unit};
  for (Index i = 0; i < values.rows; ++i) d(i, i) = values(i, 0);
  return d;
}

Exact identity(Index n) { return diagonal_of({n, 1, 0, std::vector<Number>(n, 1)}); }

/// Collects the first fault of a case.
class Judge {
 public:
  explicit Judge(const Exact& a)
      : tolerance_(accepted_units * a.unit *
                   static_cast<double>(std::max({a.rows, a.cols, Index{1}}))) {}

  void expect(bool holds, const std::string& fault) {
    if (!holds && fault_.empty()) fault_ = fault;
  }
  void expect_none(const std::string& fault) { expect(fault.empty(), fault); }

  void expect_near(Exact x, const Exact& y, long double scale, const std::string& what) {
    for (std::size_t e = 0; e < x.entries.size(); ++e) x.entries[e] -= y.entries[e];
    const long double error = norm_of(x);
    expect(error <= tolerance_ * scale,
           what + " is off by " + std::to_string(error / (tolerance_ * scale)) + " tolerances");
  }
  void expect_orthonormal(const Exact& q, const std::string& what) {
    expect_near(product(q.under('T'), q), identity(q.cols), 1, "the orthogonality of " + what);
  }
  void expect_solution(const Exact& a, const Exact& x, const Exact& b) {
    expect_near(product(a, x), b, norm_of(a) * norm_of(x), "the residual");
  }

  [[nodiscard]] const std::string& fault() const { return fault_; }

 private:
  double tolerance_;
  std::string fault_;
};

/// By elimination in long double.
Number determinant_of(Exact a) {
  Number value = 1;
  for (Index j = 0; j < a.rows; ++j) {
    Index row = j;
    for (Index i = j; i < a.rows; ++i) row = std::abs(a(i, j)) > std::abs(a(row, j)) ? i : row;
    for (Index l = 0; l < a.cols; ++l) std::swap(a(j, l), a(row, l));
    value *= row == j ? a(j, j) : -a(j, j);
    for (Index i = j + 1; i < a.rows && value != Number(0); ++i) {
      const Number multiplier = a(i, j) / a(j, j);
      for (Index l = j; l < a.cols; ++l) a(i, l) -= multiplier * a(j, l);
    }
  }
  return value;
}

void judge_determinant(Judge& judge, const SmallCase& problem, Number value) {
  const Exact& a = problem.a;
  const Number expected = determinant_of(a);
  const bool is_single = a.unit > 1e-10;
  if (problem.kind == MatrixKind::not_finite) {
    return judge.expect(!std::isfinite(std::abs(value)), "it is finite");
  }
  if (std::abs(expected) > (is_single ? 1e38L : 1e308L)) {
    return judge.expect(!(std::abs(value) < 1e37L), "it is small");
  }
  // Hadamard's bound, which is near the determinant itself unless A is ill-conditioned.
  long double scale = 1;
  for (Index j = 0; j < a.cols; ++j) {
    long double squares = 0;
    for (Index i = 0; i < a.rows; ++i) squares += std::norm(a(i, j));
    scale *= std::sqrt(squares);
  }
  const long double least = (is_single ? 1e-44L : 1e-323L) / a.unit;
  judge.expect_near({1, 1, 0, {value}}, {1, 1, 0, {expected}}, scale + least, "the determinant");
}

void judge_cholesky(Judge& judge, const SmallCase& problem, const SmallSystem& after) {
  const bool is_lower = problem.call.letter == 'L';
  const Exact triangle = after.numbers[of_a].triangle(is_lower, false);
  const Exact l = is_lower ? triangle : triangle.under('C');
  judge.expect_near(product(l, l.under('C')), problem.a, norm_of(problem.a), "L L^H");
  judge.expect_solution(problem.a, after.numbers[of_b], problem.before.numbers[of_b]);
  for (Index j = 0; j < l.cols; ++j) {
    for (Index i = 0; i < j; ++i) {
      const Number other = is_lower ? after.numbers[of_a](i, j) : after.numbers[of_a](j, i);
      judge.expect(std::isnan(other.real()), "the other triangle was written");
    }
  }
}

void judge_qr(Judge& judge, const SmallCase& problem, const SmallSystem& after) {
  const Exact& factors = after.numbers[of_a];
  const Index m = factors.rows;
  const Index k = std::min(m, factors.cols);
  Exact q = identity(m);
  for (Index j = 0; j < k; ++j) {
    Exact v{m, 1, 0};
    for (Index i = j; i < m; ++i) v(i, 0) = i == j ? 1 : factors(i, j);
    const Exact qv = product(q, v);
    for (Index e = 0; e < m * m; ++e) {
      q.entries[e] -= after.numbers[of_vector](j, 0) * qv(e % m, 0) * v(e / m, 0);
    }
  }
  Exact permuted = problem.a;
  if (problem.call.solver == Solver::geqp3) {
    std::vector<int> sorted(after.ints.begin(), after.ints.begin() + factors.cols);
    std::ranges::sort(sorted);
    for (int j = 0; j < factors.cols; ++j) {
      if (sorted[j] != j + 1) return judge.expect(false, "the columns are no permutation");
    }
    for (Index e = 0; e < m * factors.cols; ++e) {
      permuted.entries[e] = problem.a(e % m, after.ints[e / m] - 1);
    }
    for (Index j = 1; j < k; ++j) {
      judge.expect(std::abs(factors(j, j)) <= 1.001L * std::abs(factors(j - 1, j - 1)) +
                                                  factors.unit * std::abs(factors(0, 0)),
                   "the diagonal of R grows");
    }
  } else if (const auto theirs = lapack::geqrf(problem.a);
             theirs && problem.kind == MatrixKind::random) {
    judge.expect_near(factors, *theirs, 100 * norm_of(*theirs), "the difference from LAPACK");
  }
  judge.expect_orthonormal(q, "Q");
  judge.expect_near(product(q, factors.triangle(false, false)), permuted, norm_of(permuted), "Q R");
}

void judge_gels(Judge& judge, const SmallCase& problem, const SmallSystem& after) {
  const Exact& a = problem.a;
  const Exact b = corner_of(problem.before.numbers[of_b], a.rows, after.numbers[of_b].cols);
  const Exact x = corner_of(after.numbers[of_b], a.cols, b.cols);
  const Index k = std::min(a.rows, a.cols);
  const Index rank = problem.kind == MatrixKind::zero        ? 0
                     : problem.kind == MatrixKind::deficient ? k / 2
                                                             : k;
  if (problem.kind != MatrixKind::graded) {
    judge.expect(after.ints[0] == rank, "the rank is " + std::to_string(after.ints[0]));
  }
  judge.expect_near(product(a.under('T'), product(a, x)), product(a.under('T'), b),
                    norm_of(a) * (norm_of(a) * norm_of(x) + norm_of(b)),
                    "the normal equations' residual");
  if (problem.kind != MatrixKind::deficient && problem.kind != MatrixKind::clustered) return;
  if (const auto theirs = lapack::shortest_fit(a, b, 1e-3)) {
    judge.expect_near(x, *theirs, 10 * norm_of(b), "the difference from LAPACK");
  }
}

void judge_syev(Judge& judge, const SmallCase& problem, const SmallSystem& after) {
  const Exact& values = after.numbers[of_vector];
  const Exact& vectors = after.numbers[of_a];
  judge.expect(std::ranges::is_sorted(values.entries, {}, [](Number x) { return x.real(); }),
               "the values are not in order");
  if (const auto theirs = lapack::eigenvalues(problem.a)) {
    judge.expect_near(values, *theirs, norm_of(problem.a), "the difference from LAPACK");
  }
  judge.expect_near({1, 1, 0, {norm_of(values)}}, {1, 1, 0, {norm_of(problem.a)}},
                    norm_of(problem.a), "the values' norm");
  if (problem.call.letter == 'N') return;
  judge.expect_orthonormal(vectors, "V");
  judge.expect_near(product(problem.a, vectors), product(vectors, diagonal_of(values)),
                    norm_of(problem.a), "A V");
}

void judge_svd(Judge& judge, const SmallCase& problem, const SmallSystem& after) {
  const auto& [a, u, values, vt, lower, upper] = after.numbers;
  judge.expect(a.entries == problem.a.entries, "A has changed");
  judge.expect(std::ranges::is_sorted(values.entries, {}, [](Number x) { return -x.real(); }),
               "the values are not in order");
  if (const auto theirs = lapack::singular_values(problem.a)) {
    judge.expect_near(values, *theirs, norm_of(a), "the difference from LAPACK");
  }
  judge.expect_near({1, 1, 0, {norm_of(values)}}, {1, 1, 0, {norm_of(a)}}, norm_of(a),
                    "the values' norm");
  if (problem.call.letter == 'N') return;
  judge.expect_orthonormal(u, "U");
  judge.expect_orthonormal(vt.under('T'), "V");
  judge.expect_near(product(product(u, diagonal_of(values)), vt), a, norm_of(a), "U S Vt");
}

void judge_polar(Judge& judge, const SmallCase& problem, const SmallSystem& after) {
  const Exact& s = after.numbers[of_other];
  judge.expect_orthonormal(after.numbers[of_b], "R");
  judge.expect(s.entries == s.under('T').entries, "S is not symmetric");
  judge.expect_near(product(after.numbers[of_b], s), problem.a, norm_of(problem.a), "R S");
  if (auto values = lapack::eigenvalues(s)) {
    std::ranges::reverse(values->entries);
    judge.expect_near(*values, lapack::singular_values(problem.a).value_or(*values), norm_of(s),
                      "the spectrum of S");
  }
}

}  // namespace

Exact product(const Exact& a, const Exact& b) {
  Exact c{a.rows, b.cols, a.unit};
  const Exact rows = a.under('T');
  const auto is_real = [](const Exact& x) {
    return std::ranges::all_of(x.entries, [](Number z) { return z.imag() == 0; });
  };
  const bool has_imaginary_parts = !is_real(a) || !is_real(b);
  for (Index e = 0; e < c.rows * c.cols; ++e) {
    const Number* const x = rows.entries.data() + e % c.rows * a.cols;
    const Number* const y = b.entries.data() + e / c.rows * a.cols;
    long double re = 0;
    long double im = 0;
    for (Index l = 0; l < a.cols; ++l) re += x[l].real() * y[l].real();
    for (Index l = 0; has_imaginary_parts && l < a.cols; ++l) {
      re -= x[l].imag() * y[l].imag();
      im += x[l].real() * y[l].imag() + x[l].imag() * y[l].real();
    }
    c.entries[e] = {re, im};
  }
  return c;
}

std::string fault_of(const SmallCase& problem, const SmallSystem& after) {
  const auto [solver, letter] = problem.call;
  const Exact& a = problem.a;
  const Exact& b = problem.before.numbers[of_b];
  const Exact& x = after.numbers[of_b];
  Judge judge(a);
  judge.expect(problem.status < 0 ? after.status > 0 : after.status == problem.status,
               "the status is " + std::to_string(after.status));
  if (problem.status != 0 || !judge.fault().empty() || a.rows == 0 || a.cols == 0) {
    return judge.fault();
  }

  switch (solver) {
    case Solver::lu:
    case Solver::gesv:
      judge.expect_none(fault_of_factors(a, after.numbers[of_a], after.ints));
      [[fallthrough]];
    case Solver::gtsv:
    case Solver::gbsv:
      judge.expect_solution(a.under(letter), x, b);
      break;
    case Solver::inverse:
      judge.expect_solution(after.numbers[of_a], a, identity(a.rows));
      break;
    case Solver::determinant:
      judge_determinant(judge, problem, after.numbers[of_vector](0, 0));
      break;
    case Solver::trsm:
      // X A^H = 2 B is A X^H = 2 B^H.
      judge.expect_none(letter == 'L' ? fault_of_substitution(a, x, b, 2)
                                      : fault_of_substitution(a, x.under('C'), b.under('C'), 2));
      break;
    case Solver::cholesky:
      judge_cholesky(judge, problem, after);
      break;
    case Solver::gemv: {
      Exact expected = product(a.under('T'), corner_of(b, a.rows, 1));
      const Exact& old = problem.before.numbers[of_vector];
      for (Index i = 0; i < a.cols; ++i) expected(i, 0) = 2.0L * expected(i, 0) - old(i, 0);
      judge.expect_near(after.numbers[of_vector], expected, norm_of(a) * norm_of(b) + norm_of(old),
                        "y");
      break;
    }
    case Solver::geqrf:
    case Solver::geqp3:
      judge_qr(judge, problem, after);
      break;
    case Solver::gels:
      judge_gels(judge, problem, after);
      break;
    case Solver::syev:
      judge_syev(judge, problem, after);
      break;
    case Solver::svd:
      judge_svd(judge, problem, after);
      break;
    case Solver::polar:
      judge_polar(judge, problem, after);
      break;
  }
  return judge.fault();
}

}  // namespace lockstep::test
