#include "dense/level3/triangular.hpp"

namespace lockstep::detail {
namespace {

/// How many right-hand sides each thread should solve on its own. It is all of them if the
/// threads had better stay together.
Index strip_width(const Queue& queue, Index order, Index sides) {
  constexpr Index most_order = 512;       // a larger triangle is better shared in its products
  constexpr double least_products = 1e6;  // fewer do not repay waking the threads
  const double products = static_cast<double>(order * sides) * static_cast<double>(order);
  if (queue.threads == 1 || order > most_order || products < least_products) return sides;
  return round_up(ceil_div(sides, queue.threads), 16);
}

}  // namespace

template <class T>
void trsm(const Context<T>& context, const lu::Triangle<T>& triangle, const Matrix<T>& b) {
  if (b.rows == 0 || b.cols == 0) return;
  const LeafEngine<T>& leaves = *context.backend->leaves;
  if (const Index strip = strip_width(context.queue, b.rows, b.cols); strip < b.cols) {
    return leaves.run_together(context, ceil_div(b.cols, strip), [&](Context<T> own, Index task) {
      own.queue.threads = 1;
      own.is_concurrent = true;
      trsm(own, triangle, b.columns(task * strip, lesser(strip, b.cols - task * strip)));
    });
  }
  const Index leaf = leaves.most_order(b.cols);
  if (b.rows <= leaf) {
    return leaves.solve(context.queue, lu::Substitution<T>::with(triangle, b), context.scratch);
  }
  const TriangleHalves<T> halves(triangle, b, leaf);
  trsm(context, halves.first, halves.x1);
  subtract_product(context, halves.x2, halves.between, halves.x1);
  trsm(context, halves.second, halves.x2);
}

template <class T>
void trsm(const Context<T>& context, const TriangularForm& form, T alpha, const Matrix<const T>& a,
          const Matrix<T>& b) {
  const SolverContext<T> solver(context);
  scale_block(solver, b, alpha);
  if (alpha == T(0)) return;
  trsm(solver, form.on_the_left(a), form.from_left ? b : b.transposed());
}

#define LOCKSTEP_INSTANTIATE(T)                                                           \
  template void trsm(const Context<T>&, const lu::Triangle<T>&, const Matrix<T>&);        \
  template void trsm(const Context<T>&, const TriangularForm&, T, const Matrix<const T>&, \
                     const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
