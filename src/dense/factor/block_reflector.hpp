#pragma once

#include "dense/factor/columns.hpp"

namespace lockstep::detail::qr {

/// The product I - V T V^H of some reflectors. V and T are stored with all their zeros and ones, so
/// that plain products apply them.
template <class T>
struct BlockReflector {
  Matrix<T> v;
  Matrix<T> t;

  [[nodiscard]] Index width() const { return t.cols; }

  /// Some of its reflectors, from their diagonal down.
  [[nodiscard]] BlockReflector part(Columns own) const {
    return {v.block(own.begin, own.begin, v.rows - own.begin, own.count()),
            t.block(own.begin, own.begin, own.count(), own.count())};
  }

  /// C = op(I - V T V^H) C. `work` has the columns of C, and twice as many rows as T.
  void apply(const Context<T>& context, Op op, const Matrix<T>& c, const Matrix<T>& work) const {
    const OpMatrix<T> vectors(v, op == Op::transpose || op == Op::conjugate);
    const Matrix<T> dots = work.block(0, 0, width(), c.cols);
    const Matrix<T> weights = work.block(work.rows / 2, 0, width(), c.cols);
    multiply(context, T(1), vectors.adjoint(), c, T(0), dots);
    multiply(context, T(1), OpMatrix<T>(t).under(op), dots, T(0), weights);
    subtract_product(context, c, vectors, weights);
  }

  /// Completes T from those of its first `left` reflectors and of the others, and from V1^H V2.
  void join(const Context<T>& context, Index left, const Matrix<T>& dots,
            const Matrix<T>& work) const {
    const Index right = width() - left;
    const Matrix<T> half_done = work.block(0, 0, left, right);
    multiply(context, T(1), t.block(0, 0, left, left), dots, T(0), half_done);
    multiply(context, T(-1), half_done, t.block(left, left, right, right), T(0),
             t.block(0, left, left, right));
  }
};

/// A SolverContext with room for block reflectors of the matrix `a`, whose zeros are in place.
template <class T>
class ReflectorContext : public SolverContext<T> {
 public:
  struct Room {
    Index rows;
    Index width;
    Index reflectors;  ///< at one time
    Index work_cols;

    // A pitch that is a power of two would crowd the columns into few of a cache's sets.
    [[nodiscard]] Packed<T> v() const { return {round_up(rows, 32) + 16, width * reflectors}; }
    [[nodiscard]] Packed<T> t() const { return {width, width * reflectors}; }
    [[nodiscard]] Packed<T> work() const { return {2 * round_up(width, 8) + 8, work_cols}; }
    [[nodiscard]] Index bytes() const { return v().bytes() + t().bytes() + work().bytes(); }
  };

  ReflectorContext(const Context<T>& callers, const Footprint& a, const Room& room)
      : SolverContext<T>(callers, a, room.bytes()), width_(room.width) {
    std::byte* free = this->spare();
    v_ = room.v().take(free);
    t_ = room.t().take(free);
    work_ = room.work().take(free);
    scale_block(*this, v_.block(0, 0, width_, v_.cols), T(0));
    scale_block(*this, t_, T(0));
  }

  [[nodiscard]] BlockReflector<T> reflector(Index number, Index rows, Index width) const {
    return {v_.block(0, number * width_, rows, width), t_.block(0, number * width_, width, width)};
  }
  [[nodiscard]] Matrix<T> work(Columns own) const { return work_.columns(own.begin, own.count()); }

 private:
  Index width_;
  Matrix<T> v_;
  Matrix<T> t_;
  Matrix<T> work_;
};

}  // namespace lockstep::detail::qr
