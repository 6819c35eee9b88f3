// The public routines of LU below their Views: checks first, and a fault as an exception last.

#include <lockstep/dense/detail/factor/routines.hpp>

#include <string>
#include <vector>

#include "dense/factor/checks.hpp"
#include "dense/factor/refinement.hpp"

namespace lockstep::detail::lu {

template <class T>
void getrf(const Context<T>& context, const Matrix<T>& a, const Pivots<int>& pivots) {
  refuse_capture(context.queue, "getrf");
  const Checks checks("getrf", context.options);
  check_pivots(checks, a.footprint(), pivots.footprint());
  checks.memory({}, {{"A", a.footprint()}, {"pivots", pivots.footprint()}});
  report(checks, factor_anywhere(context, a, pivots.data));
}

template <class T>
void getrs(const Context<T>& context, const char* trans, const Matrix<const T>& a,
           const Pivots<const int>& pivots, const Matrix<T>& b) {
  refuse_capture(context.queue, "getrs");
  const Checks checks("getrs", context.options);
  const Op op = checks.op("trans", trans);
  check_system(checks, a.footprint(), b.footprint());
  check_pivots(checks, a.footprint(), pivots.footprint());
  checks.memory({{"A", a.footprint()}, {"pivots", pivots.footprint()}}, {{"B", b.footprint()}});
  if (a.rows == 0) return;

  const SolverContext<T> solver(context, a.footprint());
  std::vector<int> rows(a.rows);
  context.backend->leaves->fetch(context.queue, rows.data(), pivots.data,
                                 rows.size() * sizeof(int));
  check_swaps(checks, rows);
  report(checks, find_faults(solver, a));
  solve_factored(solver, op, a, pivots.data, b);
}

template <class T>
void gesv(const Context<T>& context, const Matrix<T>& a, const Pivots<int>& pivots,
          const Matrix<T>& b) {
  refuse_capture(context.queue, "gesv");
  const Checks checks("gesv", context.options);
  check_system(checks, a.footprint(), b.footprint());
  check_pivots(checks, a.footprint(), pivots.footprint());
  checks.memory({}, {{"A", a.footprint()}, {"pivots", pivots.footprint()}, {"B", b.footprint()}});
  report(checks, factor_anywhere(context, a, pivots.data));
  solve_factored(SolverContext<T>(context), Op::none, a.read_only(), pivots.data, b);
}

template <class T>
Refinement gesv_mixed(const MixedContexts<T>& callers, const Matrix<const T>& a,
                      const Matrix<const T>& b, const Matrix<T>& x) {
  refuse_capture(callers.full.queue, "gesv_mixed");
  const Checks checks("gesv_mixed", callers.full.options);
  check_system(checks, a.footprint(), b.footprint());
  check_order(checks, a.footprint());
  checks.alike({"X", x.footprint()}, {"B", b.footprint()});
  checks.memory({{"A", a.footprint()}, {"B", b.footprint()}}, {{"X", x.footprint()}});
  if (x.rows == 0 || x.cols == 0) return {};

  // The caller's workspace holds the factors, which are far larger than what products need.
  WorkspaceLease memory(callers.full.options.workspace, callers.full.queue, callers.full.allocator);
  MixedContexts<T> contexts = callers;
  contexts.full.options.workspace = contexts.single.options.workspace =
      contexts.real.options.workspace = nullptr;
  const Refinement refinement = refine(contexts, memory, a, b, x);
  if (!refinement.fell_back) return refinement;

  const Packed<T> for_factors{a.rows, a.cols};
  const Packed<int> for_pivots{a.rows, 1};
  memory.reserve(for_factors.bytes() + for_pivots.bytes());
  std::byte* free = memory.data();
  const Matrix<T> factors = for_factors.take(free);
  int* const pivots = for_pivots.take(free).data;
  const SolverContext<T> solver(contexts.full);
  copy_block(solver, factors, a);
  report(checks, factor_anywhere(contexts.full, factors, pivots));
  copy_block(solver, x, b);
  solve_factored(solver, Op::none, factors.read_only(), pivots, x);
  return refinement;
}

#define LOCKSTEP_INSTANTIATE(T)                                                 \
  template void getrf(const Context<T>&, const Matrix<T>&, const Pivots<int>&); \
  template void getrs(const Context<T>&, const char*, const Matrix<const T>&,   \
                      const Pivots<const int>&, const Matrix<T>&);              \
  template void gesv(const Context<T>&, const Matrix<T>&, const Pivots<int>&, const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

#define LOCKSTEP_INSTANTIATE(T)                                                   \
  template Refinement gesv_mixed(const MixedContexts<T>&, const Matrix<const T>&, \
                                 const Matrix<const T>&, const Matrix<T>&);
LOCKSTEP_INSTANTIATE(double)
LOCKSTEP_INSTANTIATE(Complex<double>)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::lu
