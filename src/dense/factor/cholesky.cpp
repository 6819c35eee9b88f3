// Columns are halved down to the back end's leaves, so that most of the work is in a few large
// products. Within a span, each panel is factored while the one before is still being applied.

#include "dense/factor/cholesky.hpp"

#include "dense/factor/columns.hpp"
#include "dense/factor/on_card.hpp"

namespace lockstep::detail::cholesky {
namespace {

template <class T>
struct Factorisation {
  Matrix<T> a;
  Widths widths;

  /// Returns false if it has stopped at a pivot.
  bool halve(const Context<T>& context, Columns part) const {  // NOLINT(*-nodiscard)
    if (part.count() <= widths.leaf) {
      const Leaf<T> leaf{from_diagonal(part, part), part.begin == 0};
      return context.backend->leaves->factor_cholesky(context.queue, leaf, context.scratch);
    }
    const bool has_panels = part.count() > widths.panel;
    if (has_panels && part.count() <= widths.span) return look_ahead(context, part);
    const Columns left = part.left_half(has_panels ? widths.panel : widths.leaf);
    if (!halve(context, left)) return false;
    update(context, left, part.after(left));
    return halve(context, part.after(left));
  }

  [[nodiscard]] bool look_ahead(const Context<T>& context, Columns span) const {
    Columns done = span.first(widths.panel);
    bool goes_on = halve(context, done);
    while (goes_on && done.end < span.end) {
      const Columns next = span.after(done).first(widths.panel);
      const Columns rest = span.after(next);
      context.backend->leaves->run_together(context, rest.count() > 0 ? 2 : 1,
                                            [&](Context<T> own, Index task) {
                                              own.is_concurrent = true;
                                              update(own, done, task == 0 ? next : rest);
                                              if (task == 0) goes_on = halve(own, next);
                                            });
      done = next;
    }
    return goes_on;
  }

  void update(const Context<T>& context, Columns done, Columns others) const {
    const Matrix<T> l = from_diagonal(others, done);
    subtract_product(context, from_diagonal(others, others), l,
                     OpMatrix<T>(l.block(0, 0, others.count(), l.cols)).adjoint(),
                     Diagonals::triangle(true));
  }

  /// Some columns, in the rows from the diagonal of `top` down.
  [[nodiscard]] Matrix<T> from_diagonal(Columns top, Columns columns) const {
    return a.block(top.begin, columns.begin, a.rows - top.begin, columns.count());
  }
};

}  // namespace

template <class T>
Faults factor(const SolverContext<T>& context, const Matrix<T>& a) {
  if (a.rows == 0) return {};
  Factorisation<T>{a, context.backend->leaves->cholesky_widths(context.queue)}.halve(context,
                                                                                     {0, a.cols});

  const std::vector<T> diagonal = context.fetch(diagonal_of(a.read_only()));
  Faults faults;
  for (Index column = 1; column <= a.cols && faults.not_positive == 0; ++column) {
    const RealOf<T> pivot = real_part(diagonal[column - 1]);
    if (!(pivot > 0)) faults.not_positive = column;
    if (!lu::is_finite(pivot) && faults.not_finite == 0) faults.not_finite = column;
  }
  return faults;
}

template <class T>
Faults factor_anywhere(const Context<T>& context, const Matrix<T>& a) {
  Faults faults;
  const auto factor_in = [&](const Context<T>& own, const Matrix<T>& matrix, std::byte* /*spare*/) {
    faults = factor(SolverContext<T>(own, matrix.footprint()), matrix);
  };
  if (!run_on_card<T>(context, {a, Diagonals::triangle(true), 0.5, 0, 0, factor_in}))
    factor_in(context, a, nullptr);
  return faults;
}

template <class T>
void solve_factored(const Context<T>& context, bool is_lower, const Matrix<const T>& a,
                    const Matrix<T>& b) {
  const SolverContext<T> solver(context);
  const lu::Triangle<T> stored{a, is_lower, false};
  const lu::Triangle<T> adjoint = under(Op::conjugate_transpose, stored);
  trsm(solver, is_lower ? stored : adjoint, b);
  trsm(solver, is_lower ? adjoint : stored, b);
}

#define LOCKSTEP_INSTANTIATE(T)                                         \
  template Faults factor(const SolverContext<T>&, const Matrix<T>&);    \
  template Faults factor_anywhere(const Context<T>&, const Matrix<T>&); \
  template void solve_factored(const Context<T>&, bool, const Matrix<const T>&, const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::cholesky
