// Three levels. Wide parts are halved, so that most of the work is in a few large products. Within
// a span, each panel is factored while the one before is still being applied. Panels are halved
// down to the back end's leaves.

#include "dense/factor/lu.hpp"

#include <vector>

#include "dense/factor/look_ahead.hpp"
#include "dense/factor/on_card.hpp"

namespace lockstep::detail::lu {
namespace {

template <class T>
Widths widths_in(const Context<T>& context, Index cols) {
  constexpr Index offloaded_span = 2048;  // narrower updates are not worth a transfer
  Widths widths = context.backend->leaves->lu_widths(context.queue, cols);
  if (context.options.offload.when != Offload::never && context.is_on_host()) {
    widths.span = lesser(widths.span, offloaded_span);
  }
  return widths;
}

template <class T>
struct Factorisation {
  Matrix<T> a;
  int* pivots;
  const Context<T>& callers;
  Widths widths = widths_in(callers, a.cols);

  void halve(Columns part) const {
    if (part.count() <= widths.span) return by_panels(part);
    const Columns left = part.left_half(widths.panel);
    const Columns right = part.after(left);
    halve(left);
    update(callers, left, right);
    halve(right);
    laswp(callers, right, left);
  }

  void by_panels(Columns span) const {
    const std::vector<Panel> panels = look_ahead(callers, *this, span, span.end);
    if (panels.size() == 1) return;
    callers.backend->leaves->run_together(callers, std::ssize(panels) - 1,
                                          [&](const Context<T>& own, Index task) {
                                            laswp(own, span.after(panels[task]), panels[task]);
                                          });
  }

  [[nodiscard]] Index panel_width(Index first) const {
    return widths_in(callers, lesser(a.cols - first, 2 * widths.span)).panel;
  }
  void factor(const Context<T>& context, Columns panel) const {
    factor_panel(context, panel, panel);
  }

  void update(const Context<T>& context, Columns done, Columns others) const {
    laswp(context, done, others);
    trsm(context, lower(done), beside(done, others));
    gemm(context, done, others);
  }

  /// A leaf swaps the rows of its whole panel.
  void factor_panel(const Context<T>& context, Columns panel, Columns part) const {
    if (part.count() <= widths.leaf) {
      const Leaf<T> leaf{a.columns(panel.begin, panel.count()), part.begin,
                         part.begin - panel.begin, part.count(), pivots};
      return context.backend->leaves->factor(context.queue, leaf, context.scratch);
    }
    const Columns left = part.left_half(widths.leaf);
    const Columns right = part.after(left);
    factor_panel(context, panel, left);
    trsm(context, lower(left), beside(left, right));
    gemm(context, left, right);
    factor_panel(context, panel, right);
  }

  // These two apply the factored columns `done` to others.
  void laswp(const Context<T>& context, Columns done, Columns others) const {
    swap_rows<T>(context, {a.columns(others.begin, others.count()), pivots, done.begin, done.end});
  }
  void gemm(const Context<T>& context, Columns done, Columns others) const {
    subtract_product(context, below(done, others), below(done, done), beside(done, others));
  }

  /// The L in the diagonal block of `done`, and the parts of other columns beside and below that.
  [[nodiscard]] Triangle<T> lower(Columns done) const {
    return {beside(done, done).read_only(), true, true};
  }
  [[nodiscard]] Matrix<T> beside(Columns done, Columns columns) const {
    return a.block(done.begin, columns.begin, done.count(), columns.count());
  }
  [[nodiscard]] Matrix<T> below(Columns done, Columns columns) const {
    return a.block(done.end, columns.begin, a.rows - done.end, columns.count());
  }
};

}  // namespace

template <class T>  // NOLINTNEXTLINE(*-non-const-parameter)
Faults factor(const SolverContext<T>& context, const Matrix<T>& a, int* pivots) {
  if (a.rows == 0 || a.cols == 0) return {};
  const Factorisation<T> lu{a, pivots, context};
  const Columns square{0, lesser(a.rows, a.cols)};
  lu.halve(square);
  if (const Columns rest{square.end, a.cols}; rest.count() > 0) {
    lu.laswp(context, square, rest);
    trsm(context, lu.lower(square), lu.beside(square, rest));
  }
  return find_faults(context, a.read_only());
}

template <class T>
Faults factor_anywhere(const Context<T>& context, const Matrix<T>& a, int* pivots) {
  Faults faults;
  const Index pivot_bytes = lesser(a.rows, a.cols) * Index{sizeof(int)};
  const auto on_card = [&](const Context<T>& card, const Matrix<T>& image, std::byte* spare) {
    faults =
        factor(SolverContext<T>(card, image.footprint()), image, reinterpret_cast<int*>(spare));
    card.backend->leaves->fetch(card.queue, pivots, spare, pivot_bytes);
  };
  if (run_on_card<T>(context, {a, {}, 1, pivot_bytes, 0, on_card})) return faults;
  return factor(SolverContext<T>(context, a.footprint()), a, pivots);
}

template <class T>
Faults find_faults(const SolverContext<T>& context, const Matrix<const T>& factors) {
  const std::vector<T> diagonal = context.fetch(diagonal_of(factors));
  Faults faults;
  for (Index column = std::ssize(diagonal); column >= 1; --column) {
    if (diagonal[column - 1] == T(0)) faults.zero = column;
    if (!is_finite(diagonal[column - 1])) faults.not_finite = column;
  }
  return faults;
}

template <class T>
void solve_factored(const SolverContext<T>& context, Op op, const Matrix<const T>& factors,
                    const int* pivots, const Matrix<T>& b) {
  if (b.rows == 0 || b.cols == 0) return;
  const Triangle<T> l = under<T>(op, {factors, true, true});
  const Triangle<T> u = under<T>(op, {factors, false, false});
  const Swaps<T> swaps{b, pivots, 0, b.rows, transposes(op)};
  if (!transposes(op)) swap_rows(context, swaps);
  trsm(context, transposes(op) ? u : l, b);
  trsm(context, transposes(op) ? l : u, b);
  if (transposes(op)) swap_rows(context, swaps);
}

#define LOCKSTEP_INSTANTIATE(T)                                                                 \
  template Faults factor(const SolverContext<T>&, const Matrix<T>&, int*);                      \
  template Faults factor_anywhere(const Context<T>&, const Matrix<T>&, int*);                   \
  template Faults find_faults(const SolverContext<T>&, const Matrix<const T>&);                 \
  template void solve_factored(const SolverContext<T>&, Op, const Matrix<const T>&, const int*, \
                               const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::lu
