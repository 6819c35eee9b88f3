#include "dense/level3/symmetric.hpp"

#include <algorithm>

namespace lockstep::detail {
namespace {

/// As in the BLAS, an update that changes nothing else leaves the diagonal too.
template <class T>
void finish_update(const Context<T>& context, Symmetry symmetry, T alpha, Index k, T beta,
                   const Matrix<T>& c) {
  const bool changes = c.rows > 0 && ((k > 0 && !(alpha == T(0))) || !(beta == T(1)));
  if (is_complex<T> && symmetry.structure == Structure::hermitian && changes) {
    run_pass(context, RealDiagonal<T>{c});
  }
}

/// Blocks on the diagonal are written out whole, in `square`.
template <class T>
void symm_from_left(const Context<T>& context, Symmetry symmetry, T alpha, const Matrix<const T>& a,
                    const Matrix<const T>& b, T beta, const Matrix<T>& c, const Matrix<T>& square) {
  const Index n = a.rows;
  if (n <= square.rows) {
    const Matrix<T> whole = square.block(0, 0, n, n);
    run_pass(context, Expansion<T>{whole, {a, symmetry.is_lower, false}, symmetry.structure});
    return multiply(context, alpha, whole, b, beta, c);
  }
  const Index half = first_half(n, square.rows);
  const Index rest = n - half;
  const OpMatrix<T> below = symmetry.is_lower
                                ? a.block(half, 0, rest, half)
                                : OpMatrix<T>(a.block(0, half, half, rest)).under(symmetry.op());
  const Matrix<const T> b1 = b.block(0, 0, half, b.cols);
  const Matrix<const T> b2 = b.block(half, 0, rest, b.cols);
  const Matrix<T> c1 = c.block(0, 0, half, c.cols);
  const Matrix<T> c2 = c.block(half, 0, rest, c.cols);
  multiply(context, alpha, below.under(symmetry.op()), b2, beta, c1);
  multiply(context, alpha, below, b1, beta, c2);
  symm_from_left(context, symmetry, alpha, a.block(0, 0, half, half), b1, T(1), c1, square);
  symm_from_left(context, symmetry, alpha, a.block(half, half, rest, rest), b2, T(1), c2, square);
}

}  // namespace

template <class T>
void gemmt(const Context<T>& context, bool is_lower, T alpha, const OperandOf<T>& a,
           const OperandOf<T>& b, T beta, const Matrix<T>& c) {
  multiply(for_many_products(context), alpha, a, b, beta, c, Diagonals::triangle(is_lower));
}

template <class T>
void syrk(const Context<T>& context, Symmetry symmetry, T alpha, const OperandOf<T>& a, T beta,
          const Matrix<T>& c) {
  gemmt(context, symmetry.is_lower, alpha, a, a.under(symmetry.op()), beta, c);
  finish_update(context, symmetry, alpha, a.entries.cols, beta, c);
}

template <class T>
void syr2k(const Context<T>& context, Symmetry symmetry, T alpha, const OperandOf<T>& a,
           const OperandOf<T>& b, T beta, const Matrix<T>& c) {
  const T mirrored = conjugate_if(symmetry.structure == Structure::hermitian, alpha);
  gemmt(context, symmetry.is_lower, alpha, a, b.under(symmetry.op()), beta, c);
  gemmt(context, symmetry.is_lower, mirrored, b, a.under(symmetry.op()), T(1), c);
  finish_update(context, symmetry, alpha, a.entries.cols, beta, c);
}

template <class T>
void symm(const Context<T>& context, Symmetry symmetry, bool from_left, T alpha,
          const Matrix<const T>& a, const Matrix<const T>& b, T beta, const Matrix<T>& c) {
  if (c.rows == 0 || c.cols == 0 || alpha == T(0)) return scale_block(context, c, beta);
  if (!from_left) {
    return symm(context, {symmetry.structure, !symmetry.is_lower}, true, alpha, a.transposed(),
                b.transposed(), beta, c.transposed());
  }
  // A copy is repaid by a longer product, if there are enough columns to use it.
  const Index leaf = context.is_on_host()
                         ? std::clamp<Index>(round_up(c.cols, 64), 64, 1024)
                         : std::clamp<Index>(round_up(4 * c.cols, 1024), 1024, 8192);
  const Packed<T> room{lesser(a.rows, leaf), lesser(a.rows, leaf)};
  const SolverContext<T> solver(context, {}, room.bytes());
  std::byte* free = solver.spare();
  symm_from_left(solver, symmetry, alpha, a, b, beta, c, room.take(free));
}

#define LOCKSTEP_INSTANTIATE(T)                                                                    \
  template void gemmt(const Context<T>&, bool, T, const OperandOf<T>&, const OperandOf<T>&, T,     \
                      const Matrix<T>&);                                                           \
  template void syrk(const Context<T>&, Symmetry, T, const OperandOf<T>&, T, const Matrix<T>&);    \
  template void syr2k(const Context<T>&, Symmetry, T, const OperandOf<T>&, const OperandOf<T>&, T, \
                      const Matrix<T>&);                                                           \
  template void symm(const Context<T>&, Symmetry, bool, T, const Matrix<const T>&,                 \
                     const Matrix<const T>&, T, const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
