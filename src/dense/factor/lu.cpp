// Three levels. Wide parts are halved, so that most of the work is in a few large products. Within
// a span, each panel is factored while the one before is still being applied. Panels are halved
// down to the back end's leaves.

#include "dense/factor/lu.hpp"

#include <vector>

#include "dense/factor/columns.hpp"
#include "dense/factor/on_card.hpp"
#include "dense/factor/patches.hpp"

namespace lockstep::detail::lu {
namespace {

template <class T>
struct Factorisation {
  Matrix<T> a;
  int* pivots;
  Widths widths;

  void halve(const Context<T>& context, Columns part) const {
    if (part.count() <= widths.span) return look_ahead(context, part);
    const Columns left = part.left_half(widths.panel);
    const Columns right = part.after(left);
    halve(context, left);
    laswp(context, left, right);
    trsm(context, lower(left), beside(left, right));
    gemm(context, left, right);
    halve(context, right);
    laswp(context, right, left);
  }

  void look_ahead(const Context<T>& context, Columns span) const {
    const auto panel_at = [&](Index begin) {
      return Columns{begin, lesser(begin + widths.panel, span.end)};
    };
    Columns done = panel_at(span.begin);
    factor_panel(context, done, done);
    while (done.end < span.end) {
      const Columns next = panel_at(done.end);
      laswp(context, done, {done.end, span.end});
      trsm(context, lower(done), beside(done, {done.end, span.end}));
      gemm(context, done, next);
      factor_while_updating(context, done, next, {next.end, span.end});
      done = next;
    }
    for (done = panel_at(span.begin); done.end < span.end; done = panel_at(done.end)) {
      laswp(context, {done.end, span.end}, done);
    }
  }

  void factor_while_updating(const Context<T>& context, Columns done, Columns next,
                             Columns rest) const {
    if (rest.count() == 0) return factor_panel(context, next, next);
    const Matrix<T> c = below(done, rest);
    const Patches patches(c.rows, c.cols, context.queue.threads);
    const auto run_task = [&](Context<T> own, Index task) {
      own.is_concurrent = true;
      if (task == 0) return factor_panel(own, next, next);
      const auto [row, col, rows, cols] = patches[task - 1];
      subtract_product(own, c.block(row, col, rows, cols),
                       below(done, done).block(row, 0, rows, done.count()),
                       beside(done, rest).columns(col, cols));
    };
    context.backend->leaves->run_together(context, 1 + patches.count(), run_task);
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

template <class T>
Widths widths_in(const Context<T>& context) {
  constexpr Index offloaded_span = 2048;  // narrower updates are not worth a transfer
  Widths widths = context.backend->leaves->lu_widths(context.queue);
  if (context.options.offload.when != Offload::never && context.is_on_host()) {
    widths.span = lesser(widths.span, offloaded_span);
  }
  return widths;
}

}  // namespace

template <class T>  // NOLINTNEXTLINE(*-non-const-parameter)
Faults factor(const SolverContext<T>& context, const Matrix<T>& a, int* pivots) {
  if (a.rows == 0 || a.cols == 0) return {};
  const Factorisation<T> lu{a, pivots, widths_in(context)};
  const Columns square{0, lesser(a.rows, a.cols)};
  lu.halve(context, square);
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
