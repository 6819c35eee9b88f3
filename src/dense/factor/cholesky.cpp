// Columns are halved down to the back end's leaves, so that most of the work is in a few large
// products. Within a span, a GPU looks ahead by panels, and a CPU's threads take tiles.

#include "dense/factor/cholesky.hpp"

#include "dense/factor/look_ahead.hpp"
#include "dense/factor/on_card.hpp"
#include "dense/factor/tile_progress.hpp"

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
    // Tiles that do not fit the caches together are slower than whole products.
    const Index size = context.is_on_host() ? a.rows - part.begin : part.count();
    if (part.count() > widths.panel && size <= widths.span) {
      if (context.is_on_host()) return by_tiles(context, part);
      look_ahead(context, *this, part, part.end);
      return true;
    }
    const Columns left = part.left_half(widths.leaf);
    if (!halve(context, left)) return false;
    update(context, left, part.after(left));
    return halve(context, part.after(left));
  }

  [[nodiscard]] Index panel_width(Index /*first*/) const { return widths.panel; }
  void factor(const Context<T>& context, Columns panel) const { halve(context, panel); }

  /// One thread takes a tile through all its steps, so it stays in one cache.
  [[nodiscard]] bool by_tiles(const Context<T>& context, Columns span) const {
    const Matrix<T> own = from_diagonal(span, span);
    TileProgress progress(ceil_div(own.rows, widths.panel), ceil_div(own.cols, widths.panel));
    context.backend->leaves->run_together(
        context, progress.count(), [&](Context<T> alone, Index task) {
          alone.is_concurrent = true;
          alone.queue.threads = 1;
          progress.run(task,
                       [&](Index i, Index j) { return finish_tile(alone, own, i, j, progress); });
        });
    return !progress.has_stopped();
  }

  [[nodiscard]] bool finish_tile(const Context<T>& context, const Matrix<T>& span, Index i, Index j,
                                 const TileProgress& progress) const {
    const Index side = widths.panel;
    const Index width = lesser(side, span.cols - j * side);
    const Matrix<T> rows = span.block(i * side, 0, lesser(side, span.rows - i * side), span.cols);
    const Matrix<T> top = span.block(j * side, 0, width, span.cols);
    const Matrix<T> tile = rows.columns(j * side, width);

    // The earliest columns are ready first, and most of them at once.
    for (Index done = 0, next = 0; done < j; done = next) {
      next = j - (j - done + 2) / 4;
      if (!progress.await(i, next) || !progress.await(j, next)) return false;
      const auto columns_of = [&](const Matrix<T>& part) {
        return OpMatrix<T>(part.columns(done * side, (next - done) * side));
      };
      subtract_product(context, tile, columns_of(rows), columns_of(top).adjoint(),
                       Diagonals::triangle(true).from(i * side, j * side));
    }
    if (i == j) return Factorisation{tile, widths}.halve(context, {0, width});
    if (!progress.await(j, j + 1)) return false;
    trsm(context, {top.columns(j * side, width).read_only(), true, false, true}, tile.transposed());
    return true;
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
  Factorisation<T>{a, context.backend->leaves->cholesky_widths(context.queue, a.cols)}.halve(
      context, {0, a.cols});

  const std::vector<T> diagonal = context.fetch(diagonal_of(a.read_only()));
  Faults faults;
  for (Index column = 1; column <= a.cols && faults.zero == 0; ++column) {
    const RealOf<T> pivot = real_part(diagonal[column - 1]);
    if (!(pivot > 0)) faults.zero = column;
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
  if (!run_on_card<T>(context, {a, Diagonals::triangle(true), 0.5, 0, 0, factor_in})) {
    factor_in(context, a, nullptr);
  }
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
