// The public solvers below their Views: checks first, and a fault as an exception last.

#include <lockstep/dense/detail/lu/routines.hpp>

#include <string>
#include <vector>

#include "dense/lu/checks.hpp"
#include "dense/lu/on_card.hpp"
#include "dense/lu/refinement.hpp"

namespace lockstep::detail::lu {
namespace {

using std::to_string;

template <class T>
Faults factor_anywhere(const Tools<T>& tools, const Matrix<T>& a, int* pivots) {
  if (const auto faults = factor_on_card(tools, a, pivots)) return *faults;
  return Solver<T>(tools, a.footprint()).factor(a, pivots);
}

}  // namespace

template <class T>
void trsm(const Tools<T>& tools, const TrsmLetters& letters, T alpha, const Matrix<const T>& a,
          const Matrix<T>& b) {
  const Checks checks("trsm");
  checks.options(tools.options);
  const bool from_left = checks.choice("side", letters.side, "LR") == 0;
  const bool is_lower = checks.choice("uplo", letters.uplo, "LU") == 0;
  const Op op = checks.op("trans", letters.trans);
  const bool is_unit = checks.choice("diag", letters.diag, "UN") == 0;
  checks.square(a.footprint());
  if ((from_left ? b.rows : b.cols) != a.rows) {
    checks.refuse("B is " + dimensions(b.rows, b.cols) + "; it must have " + to_string(a.rows) +
                  (from_left ? " rows" : " columns") + ", like A");
  }
  checks.memory({{"A", a.footprint()}}, {{"B", b.footprint()}});
  Solver<T>(tools).solve(from_left, under<T>(op, {a, is_lower, is_unit}), alpha, b);
}

template <class T>
void getrf(const Tools<T>& tools, const Matrix<T>& a, const Pivots<int>& pivots) {
  refuse_capture(tools.queue, "getrf");
  const Checks checks("getrf");
  checks.options(tools.options);
  check_pivots(checks, a.footprint(), pivots.footprint());
  checks.memory({}, {{"A", a.footprint()}, {"pivots", pivots.footprint()}});
  report(checks, factor_anywhere(tools, a, pivots.data));
}

template <class T>
void getrs(const Tools<T>& tools, const char* trans, const Matrix<const T>& a,
           const Pivots<const int>& pivots, const Matrix<T>& b) {
  refuse_capture(tools.queue, "getrs");
  const Checks checks("getrs");
  checks.options(tools.options);
  const Op op = checks.op("trans", trans);
  check_system(checks, a.footprint(), b.footprint());
  check_pivots(checks, a.footprint(), pivots.footprint());
  checks.memory({{"A", a.footprint()}, {"pivots", pivots.footprint()}}, {{"B", b.footprint()}});
  if (a.rows == 0) return;

  const Solver<T> solver(tools, a.footprint());
  std::vector<int> rows(a.rows);
  tools.engine->fetch(tools.queue, rows.data(), pivots.data, rows.size() * sizeof(int));
  check_swaps(checks, rows);
  report(checks, solver.inspect(a));
  solver.solve_factored(op, a, pivots.data, b);
}

template <class T>
void gesv(const Tools<T>& tools, const Matrix<T>& a, const Pivots<int>& pivots,
          const Matrix<T>& b) {
  refuse_capture(tools.queue, "gesv");
  const Checks checks("gesv");
  checks.options(tools.options);
  check_system(checks, a.footprint(), b.footprint());
  check_pivots(checks, a.footprint(), pivots.footprint());
  checks.memory({}, {{"A", a.footprint()}, {"pivots", pivots.footprint()}, {"B", b.footprint()}});
  report(checks, factor_anywhere(tools, a, pivots.data));
  Solver<T>(tools).solve_factored(Op::none, a.read_only(), pivots.data, b);
}

template <class T>
Refinement gesv_mixed(const MixedTools<T>& callers, const Matrix<const T>& a,
                      const Matrix<const T>& b, const Matrix<T>& x) {
  refuse_capture(callers.full.queue, "gesv_mixed");
  const Checks checks("gesv_mixed");
  checks.options(callers.full.options);
  check_system(checks, a.footprint(), b.footprint());
  check_order(checks, a.footprint());
  if (x.rows != b.rows || x.cols != b.cols) {
    checks.refuse("X is " + dimensions(x.rows, x.cols) + "; it must be " +
                  dimensions(b.rows, b.cols) + ", like B");
  }
  checks.memory({{"A", a.footprint()}, {"B", b.footprint()}}, {{"X", x.footprint()}});
  if (x.rows == 0 || x.cols == 0) return {};

  // The caller's workspace holds the factors, which are far larger than what products need.
  WorkspaceLease memory(callers.full.options.workspace, callers.full.queue, callers.full.allocator);
  MixedTools<T> tools = callers;
  tools.full.options.workspace = tools.single.options.workspace = tools.real.options.workspace =
      nullptr;
  const Refinement refinement = refine(tools, memory, a, b, x);
  if (!refinement.fell_back) return refinement;

  const Packed<T> for_factors{a.rows, a.cols};
  const Packed<int> for_pivots{a.rows, 1};
  memory.reserve(for_factors.bytes() + for_pivots.bytes());
  std::byte* free = memory.data();
  const Matrix<T> factors = for_factors.take(free);
  int* const pivots = for_pivots.take(free).data;
  const Solver<T> solver(tools.full);
  solver.copy(factors, a);
  report(checks, factor_anywhere(tools.full, factors, pivots));
  solver.copy(x, b);
  solver.solve_factored(Op::none, factors.read_only(), pivots, x);
  return refinement;
}

#define LOCKSTEP_INSTANTIATE(T)                                                      \
  template void trsm(const Tools<T>&, const TrsmLetters&, T, const Matrix<const T>&, \
                     const Matrix<T>&);                                              \
  template void getrf(const Tools<T>&, const Matrix<T>&, const Pivots<int>&);        \
  template void getrs(const Tools<T>&, const char*, const Matrix<const T>&,          \
                      const Pivots<const int>&, const Matrix<T>&);                   \
  template void gesv(const Tools<T>&, const Matrix<T>&, const Pivots<int>&, const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

#define LOCKSTEP_INSTANTIATE(T)                                                \
  template Refinement gesv_mixed(const MixedTools<T>&, const Matrix<const T>&, \
                                 const Matrix<const T>&, const Matrix<T>&);
LOCKSTEP_INSTANTIATE(double)
LOCKSTEP_INSTANTIATE(Complex<double>)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::lu
