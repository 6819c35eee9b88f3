#include "dense/lu/solver.hpp"

#include <algorithm>
#include <vector>

#include <lockstep/dense/detail/gemm_driver.hpp>

#include "dense/lu/patches.hpp"

namespace lockstep::detail::lu {
namespace {

constexpr double least_shared_products = 1e6;  // fewer do not repay waking the threads
constexpr Index most_order_in_strips = 512;    // a larger triangle is better shared in its products
constexpr Index offloaded_span = 2048;         // narrower updates are not worth a transfer

/// About half, in whole units, so that every part starts where the kernels like it to.
Index first_half(Index extent, Index unit) { return ceil_div(extent, 2 * unit) * unit; }

bool is_worth_sharing(const Lane& lane, Shape shape) {
  const auto entries = static_cast<double>(shape.m * shape.n);
  return lane.queue.threads > 1 && entries * static_cast<double>(shape.k) >= least_shared_products;
}

/// Factors are dense and evenly scaled far more often than operands at large, so a survey is worth
/// its risk on smaller products than Algorithm::automatic tries.
template <class T>
bool gains_by_residues(const RatedEngine<T>& rated, const Queue& queue, const Product<T>& product,
                       GemmOptions options) {
  constexpr Index least_extent = 512;
  constexpr double least_gain = 0.85;
  const auto [m, n, k] = product.shape;
  if (std::min({m, n, k}) < least_extent || queue.kind != Queue::Kind::gpu) return false;
  if (options.algorithm != Algorithm::automatic || !options.allow_residues) return false;
  options.algorithm = Algorithm::residues;
  const double native = Planner<T>(rated, queue).standard(product).seconds;
  const auto outcome = residues::foresee(rated.residue_engine, product, {options, native});
  return outcome.is_accepted() && outcome.plan.seconds < least_gain * native;
}

}  // namespace

/// Three levels. Wide parts are halved, so that most of the work is in a few large products. Within
/// a span, each panel is factored while the one before is still being applied. Panels are halved
/// down to the engine's leaves.
template <class T>
class Solver<T>::Factorisation {
 public:
  Factorisation(const Solver& solver, const Matrix<T>& a, int* pivots)
      : solver_(solver), widths_(solver.widths_), lane_(solver.lane_), a_(a), pivots_(pivots) {}

  void run() const {
    const Columns square{0, lesser(a_.rows, a_.cols)};
    halve(square);
    if (square.end == a_.cols) return;
    swap(square, {square.end, a_.cols});
    solve(lane_, square, {square.end, a_.cols});
  }

 private:
  struct Columns {
    Index begin;
    Index end;

    [[nodiscard]] Index count() const { return end - begin; }
  };

  void halve(Columns part) const {
    if (part.count() <= widths_.span) return look_ahead(part);
    const Columns left{part.begin, part.begin + first_half(part.count(), widths_.panel)};
    const Columns right{left.end, part.end};
    halve(left);
    swap(left, right);
    solve(lane_, left, right);
    update(lane_, left, right);
    halve(right);
    swap(right, left);
  }

  void look_ahead(Columns span) const {
    const auto panel_at = [&](Index begin) {
      return Columns{begin, lesser(begin + widths_.panel, span.end)};
    };
    Columns done = panel_at(span.begin);
    factor(lane_, done, done);
    while (done.end < span.end) {
      const Columns next = panel_at(done.end);
      swap(done, {done.end, span.end});
      solve(lane_, done, {done.end, span.end});
      update(lane_, done, next);
      factor_while_updating(done, next, {next.end, span.end});
      done = next;
    }
    for (done = panel_at(span.begin); done.end < span.end; done = panel_at(done.end)) {
      swap({done.end, span.end}, done);
    }
  }

  void factor_while_updating(Columns done, Columns next, Columns rest) const {
    if (rest.count() == 0) return factor(lane_, next, next);
    const Matrix<T> c = below(done, rest);
    const Patches patches(c.rows, c.cols, lane_.queue.threads);
    solver_.engine_.run_together(lane_, 1 + patches.count(), [&](Lane lane, Index task) {
      lane.is_shared = true;
      if (task == 0) return factor(lane, next, next);
      const auto [row, col, rows, cols] = patches[task - 1];
      solver_.subtract(lane, c.block(row, col, rows, cols),
                       below(done, done).block(row, 0, rows, done.count()).read_only(),
                       beside(done, rest).columns(col, cols).read_only());
    });
  }

  void factor(const Lane& lane, Columns panel, Columns part) const {
    if (part.count() <= widths_.leaf) {
      const Leaf<T> leaf{a_.columns(panel.begin, panel.count()), part.begin,
                         part.begin - panel.begin, part.count(), pivots_};
      return solver_.engine_.factor(lane.queue, leaf, solver_.scratch_.data());
    }
    const Columns left{part.begin, part.begin + first_half(part.count(), widths_.leaf)};
    const Columns right{left.end, part.end};
    factor(lane, panel, left);
    solve(lane, left, right);
    update(lane, left, right);
    factor(lane, panel, right);
  }

  // These three apply the factored columns `done` to others.

  void swap(Columns done, Columns others) const {
    solver_.swap(lane_, {a_.columns(others.begin, others.count()), pivots_, done.begin, done.end});
  }
  void solve(const Lane& lane, Columns done, Columns others) const {
    solver_.solve(lane, {beside(done, done).read_only(), true, true}, beside(done, others));
  }
  void update(const Lane& lane, Columns done, Columns others) const {
    solver_.subtract(lane, below(done, others), below(done, done).read_only(),
                     beside(done, others).read_only());
  }

  /// The parts of some columns that lie beside and below the diagonal block of `done`.
  [[nodiscard]] Matrix<T> beside(Columns done, Columns columns) const {
    return a_.block(done.begin, columns.begin, done.count(), columns.count());
  }
  [[nodiscard]] Matrix<T> below(Columns done, Columns columns) const {
    return a_.block(done.end, columns.begin, a_.rows - done.end, columns.count());
  }

  const Solver& solver_;
  Widths widths_;
  const Lane& lane_;
  Matrix<T> a_;
  int* pivots_;
};

template <class T>
Solver<T>::Solver(const Tools<T>& tools, const Footprint& a)
    : products_(*tools.products),
      engine_(*tools.engine),
      rescue_(tools.rescue),
      options_(tools.options),
      lane_{tools.queue, tools.allocator, tools.options.workspace},
      engines_bytes_(round_up(static_cast<Index>(engine_.scratch_bytes(a)), sizeof(T))),
      scratch_(tools.scratch, tools.queue, tools.allocator,
               engines_bytes_ + lesser(a.rows, a.cols) * sizeof(T)) {
  if (options_.threads > 0 && lane_.queue.kind == Queue::Kind::host) {
    lane_.queue.threads = options_.threads;
  }
  options_.threads = 0;
  widths_ = engine_.widths(lane_.queue);
  if (options_.offload.when != Offload::never && lane_.queue.kind == Queue::Kind::host) {
    options_.offload.when = Offload::if_faster;
    widths_.span = lesser(widths_.span, offloaded_span);
  }
}

template <class T>
void Solver<T>::solve(bool from_left, const Triangle<T>& triangle, T alpha,
                      const Matrix<T>& b) const {
  if (b.rows == 0 || b.cols == 0) return;
  scale(b, alpha);
  if (alpha == T(0)) return;
  solve(lane_, from_left ? triangle : triangle.transposed(), from_left ? b : b.transposed());
}

template <class T>
Faults Solver<T>::factor(const Matrix<T>& a, int* pivots) const {  // NOLINT(*-non-const-parameter)
  if (a.rows == 0 || a.cols == 0) return {};
  Factorisation(*this, a, pivots).run();
  return inspect(a.read_only());
}

template <class T>
void Solver<T>::solve_factored(Op op, const Matrix<const T>& factors, const int* pivots,
                               const Matrix<T>& b) const {
  if (b.rows == 0 || b.cols == 0) return;
  const Triangle<T> l = under<T>(op, {factors, true, true});
  const Triangle<T> u = under<T>(op, {factors, false, false});
  const Swaps<T> swaps{b, pivots, 0, b.rows, transposes(op)};
  if (!transposes(op)) swap(lane_, swaps);
  solve(lane_, transposes(op) ? u : l, b);
  solve(lane_, transposes(op) ? l : u, b);
  if (transposes(op)) swap(lane_, swaps);
}

template <class T>
Faults Solver<T>::inspect(const Matrix<const T>& factors) const {
  const Index order = lesser(factors.rows, factors.cols);
  if (order == 0) return {};
  T* const gathered = reinterpret_cast<T*>(scratch_.data() + engines_bytes_);
  copy({gathered, order, 1, {1, order}},
       {factors.data, order, 1, {factors.strides.offset(1, 1), 0}});
  std::vector<T> diagonal(order);
  engine_.fetch(lane_.queue, diagonal.data(), gathered, order * sizeof(T));

  Faults faults;
  for (Index column = order; column >= 1; --column) {
    if (diagonal[column - 1] == T(0)) faults.zero = column;
    if (!is_finite(diagonal[column - 1])) faults.not_finite = column;
  }
  return faults;
}

template <class T>
void Solver<T>::copy(const Matrix<T>& to, const Matrix<const T>& from) const {
  if (to.cols > 1 && to.strides.col < to.strides.row && to.rows > 1) {
    return copy(to.transposed(), from.transposed());
  }
  products_.engine->update(lane_.queue, {to.rows, to.cols, Targets<T>::of(to.data, to.strides),
                                         Sum<T>::of(from.data, from.strides)});
}

template <class T>
void Solver<T>::scale(const Matrix<T>& matrix, T factor) const {
  const GemmCall<T> call{"N", "N", T(0), {}, {}, factor, matrix};
  run_product(products_, lane_.queue, lane_.allocator,
              oriented_product(call, {Op::none, Op::none, {matrix.rows, matrix.cols, 0}}), {});
}

template <class T>
void Solver<T>::subtract(const Lane& lane, const Matrix<T>& c, const Matrix<const T>& a,
                         const Matrix<const T>& b, bool conjugates_a) const {
  GemmOptions options = options_;
  options.workspace = lane.workspace;
  const GemmCall<T> call{"N", "N", T(-1), a, b, T(1), c};
  const Op op_a = conjugates_a ? Op::conjugate : Op::none;
  const Product<T> product = oriented_product(call, {op_a, Op::none, {c.rows, c.cols, a.cols}});
  if (lane.is_shared) {
    // These would wait, and hold up what is meant to run beside them.
    options.offload.when = Offload::never;
    options.allow_residues = false;
  } else if (gains_by_residues(products_, lane.queue, product, options)) {
    options.algorithm = Algorithm::residues;
  }
  try {
    run_product(products_, lane.queue, lane.allocator, product, options);
  } catch (const std::exception& failure) {
    if (rescue_ == nullptr) throw;
    rescue_(product, failure);
  }
}

template <class T>
void Solver<T>::solve(const Lane& lane, const Triangle<T>& triangle, const Matrix<T>& b) const {
  const Index order = b.rows;
  const Index strip = round_up(ceil_div(b.cols, lane.queue.threads), 16);
  if (order <= most_order_in_strips && strip < b.cols &&
      is_worth_sharing(lane, {order, b.cols, order})) {
    return engine_.run_together(lane, ceil_div(b.cols, strip), [&](Lane own, Index task) {
      own.queue.threads = 1;
      own.is_shared = true;
      solve(own, triangle, b.columns(task * strip, lesser(strip, b.cols - task * strip)));
    });
  }
  const Index most = engine_.most_order(b.cols);
  if (order <= most) {
    return engine_.solve(lane.queue, Substitution<T>::with(triangle, b), scratch_.data());
  }

  struct Rows {
    Index begin;
    Index count;
  };
  const Index half = first_half(order, most);
  const Rows top{0, half};
  const Rows bottom{half, order - half};
  const Rows first = triangle.is_lower ? top : bottom;
  const Rows second = triangle.is_lower ? bottom : top;
  const Matrix<T> known = b.block(first.begin, 0, first.count, b.cols);
  const Matrix<T> rest = b.block(second.begin, 0, second.count, b.cols);
  solve(lane, triangle.part(first.begin, first.count), known);
  subtract(lane, rest, triangle.a.block(second.begin, first.begin, second.count, first.count),
           known.read_only(), triangle.conjugated);
  solve(lane, triangle.part(second.begin, second.count), rest);
}

template <class T>
void Solver<T>::swap(const Lane& lane, const Swaps<T>& swaps) const {
  engine_.swap(lane.queue, swaps, scratch_.data());
}

#define LOCKSTEP_INSTANTIATE(T) template class Solver<T>;
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::lu
