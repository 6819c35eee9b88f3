// What is done with the Q that a factorisation has left as reflectors.

#include <algorithm>

#include "dense/factor/block_reflector.hpp"
#include "dense/factor/qr.hpp"

namespace lockstep::detail::qr {
namespace {

/// Gathers the reflectors of a factored matrix into blocks, to be applied to so many columns.
template <class T>
class StoredReflectors {
 public:
  StoredReflectors(const Context<T>& context, const Matrix<const T>& a, const Matrix<const T>& tau,
                   Index cols)
      : a_(a),
        tau_(tau),
        width_(lesser(tau.rows, width_for(context, a.rows, cols))),
        solver_(context, {}, {a.rows, width_, 1, std::max(cols, width_)}) {}

  [[nodiscard]] const ReflectorContext<T>& solver() const { return solver_; }

  /// Calls visit(columns, reflector).
  template <class Visit>
  void for_each(bool backwards, const Visit& visit) const {
    const Index blocks = ceil_div(tau_.rows, width_);
    for (Index turn = 0; turn < blocks; ++turn) {
      const Columns own =
          Columns{(backwards ? blocks - 1 - turn : turn) * width_, tau_.rows}.first(width_);
      visit(own, gather(own));
    }
  }

 private:
  static constexpr Index leaf = 16;

  /// Making T costs as much as applying it to a quarter as many columns, but runs slower.
  static Index width_for(const Context<T>& context, Index rows, Index cols) {
    if (!context.is_on_host()) return rows > 4096 ? 256 : 128;
    return std::clamp<Index>(cols / 8 / 24 * 24, cols < 8 ? 8 : 24, 192);
  }

  [[nodiscard]] BlockReflector<T> gather(Columns own) const {
    const Index width = own.count();
    const BlockReflector<T> block = solver_.reflector(0, a_.rows - own.begin, width);
    const Matrix<T> work = solver_.work({0, width});
    const Matrix<T> gram = work.block(work.rows / 2, 0, width, width);
    run_pass(
        solver_,
        Expansion<T>{block.v, {a_.block(own.begin, own.begin, block.v.rows, width), true, true}});
    multiply(solver_, T(1), OpMatrix<T>(block.v).adjoint(), block.v, T(0), gram,
             Diagonals::triangle(false));
    run_pass(solver_, DiagonalBlocks<T>{block.t, gram.read_only(),
                                        tau_.block(own.begin, 0, width, 1), leaf});
    join(block, gram, work, {0, width});
    return block;
  }

  void join(const BlockReflector<T>& block, const Matrix<T>& gram, const Matrix<T>& work,
            Columns part) const {
    if (part.count() <= leaf) return;
    const Columns left = part.left_half(leaf);
    const Columns right = part.after(left);
    join(block, gram, work, left);
    join(block, gram, work, right);
    block.part(part).join(solver_, left.count(),
                          gram.block(left.begin, right.begin, left.count(), right.count()), work);
  }

  Matrix<const T> a_;
  Matrix<const T> tau_;
  Index width_;
  ReflectorContext<T> solver_;
};

Op transposed(Op op) {
  using enum Op;
  return op == none        ? transpose
         : op == transpose ? none
         : op == conjugate ? conjugate_transpose
                           : conjugate;
}

}  // namespace

template <class T>
void apply_q(const Context<T>& context, bool from_left, Op op, const Matrix<const T>& a,
             const Matrix<const T>& tau, const Matrix<T>& c) {
  if (tau.rows == 0 || c.rows == 0 || c.cols == 0) return;
  if (!from_left) return apply_q(context, true, transposed(op), a, tau, c.transposed());
  const StoredReflectors<T> reflectors(context, a, tau, c.cols);
  const ReflectorContext<T>& solver = reflectors.solver();
  reflectors.for_each(!transposes(op), [&](Columns own, const BlockReflector<T>& block) {
    block.apply(solver, op, c.block(own.begin, 0, block.v.rows, c.cols), solver.work({0, c.cols}));
  });
}

/// Backwards, so that each block meets only what is below and beside it.
template <class T>
void form_q(const Context<T>& context, const Matrix<T>& a, const Matrix<const T>& tau) {
  const Index k = tau.rows;
  if (k == 0) return set_identity(context, a);
  const StoredReflectors<T> reflectors(context, a.read_only(), tau, a.cols);
  const ReflectorContext<T>& solver = reflectors.solver();
  if (k < a.cols) {
    scale_block(solver, a.block(0, k, k, a.cols - k), T(0));
    set_identity(solver, a.block(k, k, a.rows - k, a.cols - k));
  }
  reflectors.for_each(true, [&](Columns own, const BlockReflector<T>& block) {
    const Index width = own.count();
    const Matrix<T> below = a.block(own.begin, own.begin, block.v.rows, a.cols - own.begin);
    if (width < below.cols) {
      block.apply(solver, Op::none, below.columns(width, below.cols - width),
                  solver.work({own.end, a.cols}));
    }
    // Its own columns begin as those of the identity.
    const Matrix<T> weights = solver.work(own).block(0, 0, width, width);
    multiply(solver, T(1), block.t, OpMatrix<T>(block.v.block(0, 0, width, width)).adjoint(), T(0),
             weights);
    scale_block(solver, a.block(0, own.begin, own.begin, width), T(0));
    set_identity(solver, below.columns(0, width));
    subtract_product(solver, below.columns(0, width), block.v, weights);
  });
}

/// F is A, or the transpose of a wide A. Then op(A), or its conjugate, is F or F^H.
template <class T>
Faults least_squares(const Context<T>& context, Op op, const Matrix<T>& a, const Matrix<T>& b,
                     bool takes_not_finite) {
  const bool is_wide = a.rows < a.cols;
  const Matrix<T> f = is_wide ? a.transposed() : a;
  const bool is_overdetermined = is_wide == transposes(op);
  const bool conjugates = is_wide != (op == Op::transpose);
  if (f.cols == 0) {
    if (!is_overdetermined) scale_block(context, b, T(0));
    return {};
  }
  const Packed<T> for_tau{f.cols, 1};
  const WorkspaceLease memory(nullptr, context.queue, context.allocator, for_tau.bytes());
  std::byte* free = memory.data();
  const Matrix<T> tau = for_tau.take(free);
  factor_anywhere(context, f, tau);
  const Faults faults = lu::find_faults(SolverContext<T>(context, f.footprint()), f.read_only());
  if ((takes_not_finite ? faults.zero : faults.first()) > 0 || b.cols == 0) return faults;

  const Op as_is = conjugates ? Op::conjugate : Op::none;
  const Op adjoint = conjugates ? Op::transpose : Op::conjugate_transpose;
  const lu::Triangle<T> r{f.block(0, 0, f.cols, f.cols).read_only(), false, false};
  const Matrix<T> top = b.block(0, 0, f.cols, b.cols);
  if (is_overdetermined) {
    apply_q(context, true, adjoint, f.read_only(), tau.read_only(), b);
    trsm(SolverContext<T>(context), under(as_is, r), top);
  } else {
    trsm(SolverContext<T>(context), under(adjoint, r), top);
    scale_block(context, b.block(f.cols, 0, f.rows - f.cols, b.cols), T(0));
    apply_q(context, true, as_is, f.read_only(), tau.read_only(), b);
  }
  return faults;
}

#define LOCKSTEP_INSTANTIATE(T)                                                      \
  template void apply_q(const Context<T>&, bool, Op, const Matrix<const T>&,         \
                        const Matrix<const T>&, const Matrix<T>&);                   \
  template void form_q(const Context<T>&, const Matrix<T>&, const Matrix<const T>&); \
  template Faults least_squares(const Context<T>&, Op, const Matrix<T>&, const Matrix<T>&, bool);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::qr
