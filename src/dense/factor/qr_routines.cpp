// The public routines of QR below their Views.

#include <algorithm>

#include <lockstep/dense/detail/factor/routines.hpp>

#include "dense/factor/checks.hpp"
#include "dense/factor/qr.hpp"

namespace lockstep::detail::qr {
namespace {

void check_reflectors(const Checks& checks, const Footprint& a, const Footprint& tau) {
  if (tau.rows <= lesser(a.rows, a.cols)) return;
  checks.refuse("tau has {} entries; it may have at most {}, as A is {}", tau.rows,
                lesser(a.rows, a.cols), dimensions(a.rows, a.cols));
}

void check_tall(const Checks& checks, const Footprint& a) {
  if (a.rows >= a.cols) return;
  checks.refuse("A is {}; it must have at least as many rows as columns",
                dimensions(a.rows, a.cols));
}

}  // namespace

template <class T>
void geqrf(const Context<T>& context, const Matrix<T>& a, const Matrix<T>& tau) {
  const Checks checks("geqrf", context.options);
  if (tau.rows != lesser(a.rows, a.cols)) {
    checks.refuse("tau has {} entries; it must have {}, as A is {}", tau.rows,
                  lesser(a.rows, a.cols), dimensions(a.rows, a.cols));
  }
  checks.memory({}, {{"A", a.footprint()}, {"tau", tau.footprint()}});
  factor_anywhere(context, a, tau);
}

template <class T>
void ormqr(const Context<T>& context, const char* side, const char* trans, const Matrix<const T>& a,
           const Matrix<const T>& tau, const Matrix<T>& c) {
  const Checks checks("ormqr", context.options);
  const bool from_left = checks.is_left(side);
  const Op op = checks.op("trans", trans);
  check_reflectors(checks, a.footprint(), tau.footprint());
  checks.beside(from_left, {"C", c.footprint()}, a.rows, "Q");
  checks.memory({{"A", a.footprint()}, {"tau", tau.footprint()}}, {{"C", c.footprint()}});
  apply_q(context, from_left, op, a, tau, c);
}

template <class T>
void orgqr(const Context<T>& context, const Matrix<T>& a, const Matrix<const T>& tau) {
  const Checks checks("orgqr", context.options);
  check_tall(checks, a.footprint());
  check_reflectors(checks, a.footprint(), tau.footprint());
  checks.memory({{"tau", tau.footprint()}}, {{"A", a.footprint()}});
  form_q(context, a, tau);
}

template <class T>
void gels(const Context<T>& context, const char* trans, const Matrix<T>& a, const Matrix<T>& b) {
  refuse_capture(context.queue, "gels");
  const Checks checks("gels", context.options);
  const Op op = checks.op("trans", trans);
  if (b.rows != std::max(a.rows, a.cols)) {
    checks.refuse(
        "B is {}; it must have {} rows, the larger extent of A, to hold both the right-hand sides "
        "and the solutions",
        dimensions(b.rows, b.cols), std::max(a.rows, a.cols));
  }
  checks.memory({}, {{"A", a.footprint()}, {"B", b.footprint()}});
  lu::report(checks, least_squares(context, op, a, b, false), "does not have full rank");
}

template <class T>
void orthonormalize_checked(const Context<T>& context, const Matrix<T>& a, const Matrix<T>* r) {
  refuse_capture(context.queue, "orthonormalize");
  const Checks checks("orthonormalize", context.options);
  check_tall(checks, a.footprint());
  if (r != nullptr && (r->rows != a.cols || r->cols != a.cols)) {
    checks.refuse("R is {}; it must be {}, as A has {} columns", dimensions(r->rows, r->cols),
                  dimensions(a.cols, a.cols), a.cols);
  }
  const Matrix<T> wanted = r != nullptr ? *r : Matrix<T>{};
  checks.memory({}, {{"A", a.footprint()}, {"R", wanted.footprint()}});
  orthonormalize(context, a, wanted);
}

#define LOCKSTEP_INSTANTIATE(T)                                                            \
  template void geqrf(const Context<T>&, const Matrix<T>&, const Matrix<T>&);              \
  template void ormqr(const Context<T>&, const char*, const char*, const Matrix<const T>&, \
                      const Matrix<const T>&, const Matrix<T>&);                           \
  template void orgqr(const Context<T>&, const Matrix<T>&, const Matrix<const T>&);        \
  template void gels(const Context<T>&, const char*, const Matrix<T>&, const Matrix<T>&);  \
  template void orthonormalize_checked(const Context<T>&, const Matrix<T>&, const Matrix<T>*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::qr
