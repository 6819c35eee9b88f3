#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "small/verdicts.hpp"

namespace lockstep::test {
namespace {

using Number = Exact::Number;

constexpr long double nan = std::numeric_limits<long double>::quiet_NaN();

template <class Entry>
void set_each(Exact& a, const Entry& entry) {
  for (Index e = 0; e < a.rows * a.cols; ++e) a.entries[e] = entry(e % a.rows, e / a.rows);
}

class Maker {
 public:
  Maker(Random& random, perf::ScalarType type) : random_(random), type_(type) {}

  [[nodiscard]] double unit() const {
    return (type_.single ? 0x1p-24 : 0x1p-53) * (type_.complex ? 3 : 1);
  }

  [[nodiscard]] Exact blank(Index rows, Index cols) const {
    return {rows, cols, unit(), std::vector<Number>(rows * cols, nan)};
  }

  Exact random(Index rows, Index cols) {
    Exact a = blank(rows, cols);
    set_each(a, [&](Index, Index) { return Number(uniform(), type_.complex ? uniform() : 0); });
    return a;
  }

  /// As LAPACK's latms does, it turns a diagonal by random reflections.
  Exact with_spectrum(MatrixKind kind, Index rows, Index cols, bool is_hermitian,
                      bool is_definite) {
    const Index k = std::min(rows, cols);
    const long double spread = between(random_, 0, 1) * std::pow(unit(), std::abs(uniform())) / 4;
    Exact a{rows, cols, unit()};
    for (Index i = 0; i < k; ++i) {
      long double value = 1 + uniform() / 2;
      if (kind == MatrixKind::graded) value = std::pow(unit(), 0.3L * i / k);
      if (kind == MatrixKind::clustered) {
        value = i == 0 && k % 4 != 0 ? value : 1 + spread * uniform();
      }
      if (kind == MatrixKind::deficient && i >= k / 2) value = 0;
      a(i, i) = !is_definite && kind != MatrixKind::clustered && uniform() < 0 ? -value : value;
    }
    for (int turn = 0; turn < 3 && kind != MatrixKind::diagonal; ++turn) {
      const Exact v = random(rows, 1);
      a = reflected(reflected(a, v).under('C'), is_hermitian ? v : random(cols, 1)).under('C');
    }
    if (kind == MatrixKind::graded) {
      const bool rises = uniform() < 0;
      const auto weight = [&](Index j) {
        return std::pow(unit(), (is_hermitian ? 0.7L : 1.3L) * (rises ? cols - j : j) / cols);
      };
      set_each(a, [&](Index i, Index j) {
        return a(i, j) * weight(j) * (is_hermitian ? weight(i) : 1);
      });
    }
    return a;
  }

  [[nodiscard]] Exact rounded(Exact a, long double scale = 1) const {
    const auto round = [&](long double x) -> long double {
      return type_.single ? static_cast<float>(x * scale) : static_cast<double>(x * scale);
    };
    for (Number& entry : a.entries) entry = {round(entry.real()), round(entry.imag())};
    return a;
  }

 private:
  long double uniform() { return std::uniform_real_distribution<double>(-1, 1)(random_); }

  static Exact reflected(Exact a, const Exact& v) {
    if (v.rows == 0) return a;
    const Exact along = product(v.under('C'), a);
    const Number weight = 2.0L / product(v.under('C'), v)(0, 0);
    set_each(a, [&](Index i, Index j) { return a(i, j) - weight * v(i, 0) * along(0, j); });
    return a;
  }

  Random& random_;
  perf::ScalarType type_;
};

bool is_factorisation(Solver solver) {
  return solver < Solver::gemv && solver != Solver::determinant;
}

/// Entries that a solver takes as zero, or as one on the diagonal.
void impose_structure(Exact& a, const SmallCall& call) {
  const Solver solver = call.solver;
  const char letter = call.letter;
  set_each(a, [&](Index i, Index j) -> Number {
    if (solver == Solver::gtsv && std::abs(i - j) > 1) return 0;
    if (solver == Solver::gbsv && (i - j > band_below || j - i > band_above)) return 0;
    if (solver == Solver::trsm && (letter == 'L' ? j > i : j < i)) return 0;
    if (solver == Solver::trsm && letter == 'U' && i == j) return 1;
    if (solver != Solver::cholesky && solver != Solver::syev) return a(i, j);
    return i == j ? a(i, j).real() : i > j ? a(i, j) : std::conj(a(j, i));
  });
}

/// What a solver must not read holds NaN.
void fill_slots(Maker& make, SmallCase& problem, const SmallShape& shape, long double scale) {
  const auto [m, n, sides] = shape;
  const Solver solver = problem.call.solver;
  const char letter = problem.call.letter;
  const Index k = std::min(m, n);
  const Exact& full = problem.a;
  auto& [a, b, vector, other, lower, upper] = problem.before.numbers;
  const bool is_svd = solver == Solver::svd || solver == Solver::polar;
  a = full;
  b = is_svd ? make.blank(m, k) : make.rounded(make.random(std::max(m, n), sides), scale);
  for (Index e = 0; solver == Solver::gels && e < b.rows * b.cols; ++e) {
    if (e % b.rows >= m) b.entries[e] = nan;
  }
  if (solver == Solver::trsm && letter == 'U') b = b.under('T');
  vector = solver == Solver::gemv ? make.rounded(make.random(n, 1), scale) : make.blank(k, 1);
  other = solver == Solver::gbsv ? make.blank(2 * band_below + band_above + 1, n)
                                 : make.blank(letter == 'V' ? k : m, n);
  lower = upper = make.blank(std::max<Index>(n - 1, 0), 1);
  for (Index e = 0; e < m * n; ++e) {
    const Index i = e % m;
    const Index j = e / m;
    if (solver == Solver::gtsv && std::abs(i - j) <= 1) {
      (i == j ? vector : i > j ? lower : upper)(std::min(i, j), 0) = full(i, j);
    }
    if (solver == Solver::gbsv && i - j <= band_below && j - i <= band_above) {
      other(band_below + band_above + i - j, j) = full(i, j);
    }
    const bool reads_triangle =
        solver == Solver::trsm || solver == Solver::cholesky || solver == Solver::syev;
    if (reads_triangle && (letter == 'U' ? i > j || (i == j && solver == Solver::trsm) : i < j)) {
      a(i, j) = nan;
    }
  }
  problem.before.ints.assign(std::max<Index>(n, 1), -7);
}

}  // namespace

SmallCase make_case(Random& random, const SmallCall& call, perf::ScalarType type,
                    const SmallShape& shape, MatrixKind kind) {
  const auto [m, n, sides] = shape;
  const Solver solver = call.solver;
  const bool is_unit = solver == Solver::trsm && call.letter == 'U';
  const bool cannot_fail = is_unit || solver == Solver::gemv;
  if (m == 0 || n == 0 || cannot_fail) kind = MatrixKind::clustered;
  // Cutting a band out of a graded matrix would leave one whose solutions overflow.
  const bool is_cut = solver == Solver::trsm || solver == Solver::gtsv || solver == Solver::gbsv;
  if (is_cut && kind == MatrixKind::graded) kind = MatrixKind::random;

  Maker make(random, type);
  const bool is_hermitian = solver == Solver::cholesky || solver == Solver::syev;
  const bool has_zero_column = is_factorisation(solver) && kind == MatrixKind::deficient;
  Exact a = make.with_spectrum(has_zero_column ? MatrixKind::random : kind, m, n, is_hermitian,
                               solver == Solver::cholesky);
  const bool stays_moderate =
      solver != Solver::cholesky && solver != Solver::trsm && solver != Solver::gels;
  if (kind == MatrixKind::random && stays_moderate) a = make.random(m, n);
  const int exponent = kind == MatrixKind::huge   ? (type.single ? 112 : 1008)
                       : kind == MatrixKind::tiny ? (type.single ? -85 : -950)
                                                  : 0;
  const long double scale = kind == MatrixKind::zero ? 0 : std::ldexp(1.0L, exponent);
  if (is_cut && kind != MatrixKind::random) {
    set_each(a, [&](Index i, Index j) { return i == j ? a(i, j) + 3.0L : a(i, j); });
  }

  int status = kind == MatrixKind::zero && is_factorisation(solver) ? 1 : 0;
  if (has_zero_column) {
    const Index column = between(random, 0, n - 1);
    set_each(a, [&](Index i, Index j) {
      return j == column || (is_hermitian && i == column) ? 0 : a(i, j);
    });
    status = static_cast<int>(column + 1);
  }
  if (kind == MatrixKind::not_finite) {
    const Index at = between(random, 0, std::min(m, n) - 1);
    a(at, at) = at % 2 == 0 ? nan : std::numeric_limits<long double>::infinity();
    status = solver == Solver::determinant ? 0 : -1;
  }
  a = make.rounded(a, scale);
  impose_structure(a, call);
  SmallCase problem{call, kind, a, {}, status};
  fill_slots(make, problem, shape, std::ldexp(1.0L, exponent));
  return problem;
}

}  // namespace lockstep::test
