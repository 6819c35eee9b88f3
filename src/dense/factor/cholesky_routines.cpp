// The public routines of Cholesky's method below their Views.

#include <lockstep/dense/detail/factor/routines.hpp>

#include "dense/factor/checks.hpp"
#include "dense/factor/cholesky.hpp"

namespace lockstep::detail::cholesky {

template <class T>
void potrf(const Context<T>& context, const char* uplo, const Matrix<T>& a) {
  refuse_capture(context.queue, "potrf");
  const Checks checks("potrf", context.options);
  const bool is_lower = checks.is_lower(uplo);
  checks.square(a.footprint());
  checks.memory({}, {{"A", a.footprint()}});
  report(checks, factor_anywhere(context, is_lower ? a : a.transposed()));
}

template <class T>
void potrs(const Context<T>& context, const char* uplo, const Matrix<const T>& a,
           const Matrix<T>& b) {
  refuse_capture(context.queue, "potrs");
  const Checks checks("potrs", context.options);
  const bool is_lower = checks.is_lower(uplo);
  lu::check_system(checks, a.footprint(), b.footprint());
  checks.memory({{"A", a.footprint()}}, {{"B", b.footprint()}});
  lu::report(checks, lu::find_faults(SolverContext<T>(context, a.footprint()), a));
  solve_factored(context, is_lower, a, b);
}

template <class T>
void posv(const Context<T>& context, const char* uplo, const Matrix<T>& a, const Matrix<T>& b) {
  refuse_capture(context.queue, "posv");
  const Checks checks("posv", context.options);
  const bool is_lower = checks.is_lower(uplo);
  lu::check_system(checks, a.footprint(), b.footprint());
  checks.memory({}, {{"A", a.footprint()}, {"B", b.footprint()}});
  report(checks, factor_anywhere(context, is_lower ? a : a.transposed()));
  solve_factored(context, is_lower, a.read_only(), b);
}

#define LOCKSTEP_INSTANTIATE(T)                                                                  \
  template void potrf(const Context<T>&, const char*, const Matrix<T>&);                         \
  template void potrs(const Context<T>&, const char*, const Matrix<const T>&, const Matrix<T>&); \
  template void posv(const Context<T>&, const char*, const Matrix<T>&, const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::cholesky
