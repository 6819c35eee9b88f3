// Each panel is factored while the one before is still being applied. Panels are halved down to the
// back end's leaves, as Elmroth and Gustavson do.

#include "dense/factor/qr.hpp"

#include <algorithm>
#include <vector>

#include "dense/factor/block_reflector.hpp"
#include "dense/factor/on_card.hpp"

namespace lockstep::detail::qr {
namespace {

/// Tasks for the threads. They become narrower, so that the threads finish together.
std::vector<Columns> strips_of(Columns all, Index panel, int threads) {
  constexpr Index granule = 24;  // whole register tiles
  const Index share = threads == 1 ? all.count() : (all.count() + 3 * panel) / threads;
  std::vector<Columns> strips;
  for (Columns rest = all; rest.count() > 0; rest = rest.after(strips.back())) {
    const bool is_first_turn = std::ssize(strips) + 1 < threads;
    const Index width = threads == 1 ? share : is_first_turn ? share * 3 / 4 : share / 4;
    strips.push_back(rest.first(round_up(width + 1, granule)));
  }
  return strips;
}

template <class T>
class Factorisation {
 public:
  static typename ReflectorContext<T>::Room room_for(const Context<T>& context,
                                                     const Matrix<T>& a) {
    const Index order = lesser(a.rows, a.cols);
    const Index width =
        lesser(order, context.backend->leaves->qr_widths(context.queue, a.rows, a.cols).panel);
    return {a.rows, width, width < order ? 2 : 1, a.cols};
  }

  Factorisation(const Context<T>& context, const Matrix<T>& a, const Matrix<T>& tau)
      : solver_(context, a.footprint(), room_for(context, a)), a_(a), tau_(tau) {}

  void run() const {
    Panel done = panel_at(0, 0);
    factor_panel(solver_, done);
    while (done.own.end < lesser(a_.rows, a_.cols)) {
      const Panel next = panel_at(done.own.end, 1 - done.number);
      factor_while_updating(done, next);
      done = next;
    }
    update(solver_, done, {done.own.end, a_.cols});
  }

 private:
  struct Panel {
    Columns own;
    BlockReflector<T> reflector;
    Index number;  ///< of the room that it has
    Index leaf;

    [[nodiscard]] Panel part(Columns some) const {
      return {some, reflector.part({some.begin - own.begin, some.end - own.begin}), number, leaf};
    }
  };

  [[nodiscard]] Panel panel_at(Index first, Index number) const {
    const Widths widths =
        solver_.backend->leaves->qr_widths(solver_.queue, a_.rows - first, a_.cols - first);
    const Columns own = Columns{first, lesser(a_.rows, a_.cols)}.first(widths.panel);
    return {own, solver_.reflector(number, a_.rows - first, own.count()), number, widths.leaf};
  }

  void factor_while_updating(const Panel& done, const Panel& next) const {
    const Columns rest{next.own.end, a_.cols};
    // Most of the work on a tall matrix is in its panels, which then need all threads.
    const bool is_tall = next.reflector.v.rows > 8 * rest.count() + 512;
    if (rest.count() == 0 || (is_tall && solver_.is_on_host()) || solver_.queue.is_capturing) {
      update(solver_, done, {next.own.begin, rest.end});
      return factor_panel(solver_, next);
    }
    const std::vector<Columns> strips = strips_of(rest, next.own.count(), solver_.queue.threads);
    solver_.backend->leaves->run_together(
        solver_, 1 + std::ssize(strips), [&](Context<T> own, Index task) {
          own.is_concurrent = true;
          update(own, done, task == 0 ? next.own : strips[task - 1]);
          if (task == 0) factor_panel(own, next);
        });
  }

  void factor_panel(const Context<T>& context, const Panel& panel) const {
    halve(context, panel, panel.own.end < a_.cols);
    copy_block(context, tau_.block(panel.own.begin, 0, panel.own.count(), 1),
               diagonal_of(panel.reflector.t));
  }

  /// Only reflectors that will be applied need all of their T.
  void halve(const Context<T>& context, const Panel& panel, bool needs_t) const {
    const auto& [v, t] = panel.reflector;
    if (panel.own.count() <= panel.leaf) {
      const Leaf<T> leaf{beside(panel, panel.own), v, t, panel.own.begin};
      return context.backend->leaves->factor_qr(context.queue, leaf, context.scratch);
    }
    const Panel left = panel.part(panel.own.left_half(panel.leaf));
    const Panel right = panel.part(panel.own.after(left.own));
    halve(context, left, true);
    update(context, left, right.own);
    halve(context, right, needs_t);
    if (!needs_t) return;

    const Index half = left.own.count();
    const Matrix<T> work = solver_.work(right.own);
    const Matrix<T> dots = work.block(work.rows / 2, 0, half, work.cols);
    multiply(context, T(1), OpMatrix<T>(v.block(half, 0, v.rows - half, half)).adjoint(),
             right.reflector.v, T(0), dots);
    panel.reflector.join(context, half, dots, work);
  }

  void update(const Context<T>& context, const Panel& done, Columns others) const {
    if (others.count() == 0) return;
    done.reflector.apply(context, Op::conjugate_transpose, beside(done, others),
                         solver_.work(others));
  }

  /// From the panel's diagonal down.
  [[nodiscard]] Matrix<T> beside(const Panel& panel, Columns columns) const {
    return a_.block(panel.own.begin, columns.begin, a_.rows - panel.own.begin, columns.count());
  }

  ReflectorContext<T> solver_;
  Matrix<T> a_;
  Matrix<T> tau_;
};

}  // namespace

template <class T>
void factor(const Context<T>& context, const Matrix<T>& a, const Matrix<T>& tau) {
  if (a.rows > 0 && a.cols > 0) Factorisation<T>(context, a, tau).run();
}

template <class T>
void factor_anywhere(const Context<T>& context, const Matrix<T>& a, const Matrix<T>& tau) {
  constexpr Index widest_panel = 512;
  const Index order = lesser(a.rows, a.cols);
  const auto on_card = [&](const Context<T>& card, const Matrix<T>& image, std::byte* spare) {
    factor(card, image, {reinterpret_cast<T*>(spare), order, 1, {1, order}});
    std::vector<T> fetched(order);
    card.backend->leaves->fetch(card.queue, fetched.data(), spare, order * sizeof(T));
    for (Index i = 0; i < order; ++i) tau(i, 0) = fetched[i];
  };
  const typename ReflectorContext<T>::Room most{a.rows, lesser(order, widest_panel), 2, a.cols};
  if (!run_on_card<T>(context, {a, {}, 2, order * Index{sizeof(T)}, most.bytes(), on_card}))
    factor(context, a, tau);
}

#define LOCKSTEP_INSTANTIATE(T)                                                \
  template void factor(const Context<T>&, const Matrix<T>&, const Matrix<T>&); \
  template void factor_anywhere(const Context<T>&, const Matrix<T>&, const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::qr
