#include "dense/level3/triangular.hpp"

namespace lockstep::detail {
namespace {

/// A product cannot work in place, nor take a triangle, so a leaf copies both operands.
template <class T>
struct TriangularProduct {
  const Context<T>& context;
  T alpha;
  Matrix<T> square;
  Matrix<T> rows;

  void operator()(const lu::Triangle<T>& triangle, const Matrix<T>& b) const {
    if (b.rows <= square.rows) {
      const Matrix<T> whole = square.block(0, 0, b.rows, b.rows);
      const Matrix<T> copy = rows.block(0, 0, b.rows, b.cols);
      run_pass(context, Expansion<T>{whole, triangle});
      copy_block(context, copy, b);
      return multiply(context, alpha, whole, copy, T(0), b);
    }
    const TriangleHalves<T> halves(triangle, b, square.rows);
    (*this)(halves.second, halves.x2);
    multiply(context, alpha, halves.between, halves.x1, T(1), halves.x2);
    (*this)(halves.first, halves.x1);
  }
};

}  // namespace

template <class T>
void trmm(const Context<T>& context, const TriangularForm& form, T alpha, const Matrix<const T>& a,
          const Matrix<T>& b) {
  if (b.rows == 0 || b.cols == 0 || alpha == T(0)) return scale_block(context, b, T(0));
  const Matrix<T> x = form.from_left ? b : b.transposed();

  // Half of a leaf's work is wasted, but a small one does not fill the processor.
  const Index leaf = lesser(x.rows, context.is_on_host() ? 48 : 512);
  const bool by_rows = x.strides.col < x.strides.row;
  const Packed<T> for_square{leaf, leaf};
  const Packed<T> for_rows{by_rows ? x.cols : leaf, by_rows ? leaf : x.cols};
  const SolverContext<T> solver(context, {}, for_square.bytes() + for_rows.bytes());
  std::byte* free = solver.spare();
  const Matrix<T> square = for_square.take(free);
  const Matrix<T> rows = for_rows.take(free);
  TriangularProduct<T>{solver, alpha, square, by_rows ? rows.transposed() : rows}(
      form.on_the_left(a), x);
}

#define LOCKSTEP_INSTANTIATE(T)                                                           \
  template void trmm(const Context<T>&, const TriangularForm&, T, const Matrix<const T>&, \
                     const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
