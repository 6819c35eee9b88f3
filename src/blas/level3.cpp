#include "blas/level3.hpp"

#include "blas/call.hpp"
#include "blas/run.hpp"
#include "dense/level3/symmetric.hpp"
#include "dense/level3/triangular.hpp"

namespace lockstep::detail::blas {

/// The array of an operand that is rows x cols under `op`.
template <class T>
struct StoredOperand {
  StoredOperand(const Routine& routine, int position, const char* name, Array array, Op op,
                Index rows, Index cols)
      : bound(routine.leading(position, name, array, transposes(op) ? cols : rows,
                              transposes(op) ? rows : cols)),
        matrix(OpMatrix<T>(routine.matrix<T>(array, transposes(op) ? cols : rows,
                                             transposes(op) ? rows : cols))
                   .under(op)) {}

  Routine::Bound bound;
  OpMatrix<T> matrix;
};

namespace {

/// The position of m or n. A row-major call amounts to one in which they are exchanged.
int place(const Routine& routine, int own, int other) {
  return routine.row_major == true ? other : own;
}

template <class T>
using Triangular = void(const Context<T>&, const TriangularForm&, T, const Matrix<const T>&,
                        const Matrix<T>&);

template <class T>
void run_triangular(Triangular<T>* work, const Routine& routine, char side, char uplo, char trans,
                    char diag, Index m, Index n, T alpha, Array a, Array b) {
  if (routine.check_letters({{"side", side, "LR"},
                             {"uplo", uplo, "LU"},
                             {"trans", trans, "NTC"},
                             {"diag", diag, "UN"}}) != 0) {
    return;
  }
  const TriangularForm form{is(side, "L"), is(uplo, "L"), op_of_letter(trans).value_or(Op::none),
                            is(diag, "U")};
  const Index order = form.from_left ? m : n;
  const int wrong = routine.check({{place(routine, 5, 6), "m", m, 0},
                                   {place(routine, 6, 5), "n", n, 0},
                                   routine.leading(9, "lda", a, order, order),
                                   routine.leading(11, "ldb", b, m, n)});
  if (wrong != 0) return;
  run<T>(routine, m, n, [&](const Context<T>& context) {
    work(context, form, alpha, routine.matrix<const T>(a, order, order),
         routine.matrix<T>(b, m, n));
  });
}

}  // namespace

template <class T>
void Level3<T>::trsm(const Routine& routine, char side, char uplo, char trans, char diag, Index m,
                     Index n, T alpha, Array a, Array b) {
  run_triangular<T>(detail::trsm<T>, routine, side, uplo, trans, diag, m, n, alpha, a, b);
}

template <class T>
void Level3<T>::trmm(const Routine& routine, char side, char uplo, char trans, char diag, Index m,
                     Index n, T alpha, Array a, Array b) {
  run_triangular<T>(detail::trmm<T>, routine, side, uplo, trans, diag, m, n, alpha, a, b);
}

template <class T>
void Level3<T>::gemmt(const Routine& routine, char uplo, char trans_a, char trans_b, Index n,
                      Index k, T alpha, Array a, Array b, T beta, Array c) {
  if (routine.check_letters(
          {{"uplo", uplo, "LU"}, {"transa", trans_a, "NTC"}, {"transb", trans_b, "NTC"}}) != 0) {
    return;
  }
  const StoredOperand<T> left(routine, 8, "lda", a, op_of_letter(trans_a).value_or(Op::none), n, k);
  const StoredOperand<T> right(routine, 10, "ldb", b, op_of_letter(trans_b).value_or(Op::none), k,
                               n);
  if (routine.check({{4, "n", n, 0},
                     {5, "k", k, 0},
                     left.bound,
                     right.bound,
                     routine.leading(13, "ldc", c, n, n)}) != 0) {
    return;
  }
  run<T>(routine, n, k, [&](const Context<T>& context) {
    detail::gemmt(context, is(uplo, "L"), alpha, left.matrix, right.matrix, beta,
                  routine.matrix<T>(c, n, n));
  });
}

template <class T>
void Level3<T>::symm(const Routine& routine, Structure structure, char side, char uplo, Index m,
                     Index n, T alpha, Array a, Array b, T beta, Array c) {
  if (routine.check_letters({{"side", side, "LR"}, {"uplo", uplo, "LU"}}) != 0) return;
  const Index order = is(side, "L") ? m : n;
  const int wrong = routine.check({{place(routine, 3, 4), "m", m, 0},
                                   {place(routine, 4, 3), "n", n, 0},
                                   routine.leading(7, "lda", a, order, order),
                                   routine.leading(9, "ldb", b, m, n),
                                   routine.leading(12, "ldc", c, m, n)});
  if (wrong != 0) return;
  run<T>(routine, m, n, [&](const Context<T>& context) {
    detail::symm(context, {structure, is(uplo, "L")}, is(side, "L"), alpha,
                 routine.matrix<const T>(a, order, order), routine.matrix<const T>(b, m, n), beta,
                 routine.matrix<T>(c, m, n));
  });
}

template <class T>
void Level3<T>::syrk(const Routine& routine, Structure structure, char uplo, char trans, Index n,
                     Index k, T alpha, Array a, T beta, Array c) {
  if (routine.check_letters(
          {{"uplo", uplo, "LU"}, {"trans", trans, update_letters<T>(structure)}}) != 0) {
    return;
  }
  const Symmetry symmetry{structure, is(uplo, "L")};
  const StoredOperand<T> left(routine, 7, "lda", a, is(trans, "N") ? Op::none : symmetry.op(), n,
                              k);
  if (routine.check(
          {{3, "n", n, 0}, {4, "k", k, 0}, left.bound, routine.leading(10, "ldc", c, n, n)}) != 0) {
    return;
  }
  run<T>(routine, n, k, [&](const Context<T>& context) {
    detail::syrk(context, symmetry, alpha, left.matrix, beta, routine.matrix<T>(c, n, n));
  });
}

template <class T>
void Level3<T>::syr2k(const Routine& routine, Structure structure, char uplo, char trans, Index n,
                      Index k, T alpha, Array a, Array b, T beta, Array c) {
  if (routine.check_letters(
          {{"uplo", uplo, "LU"}, {"trans", trans, update_letters<T>(structure)}}) != 0) {
    return;
  }
  const Symmetry symmetry{structure, is(uplo, "L")};
  const Op op = is(trans, "N") ? Op::none : symmetry.op();
  const StoredOperand<T> left(routine, 7, "lda", a, op, n, k);
  const StoredOperand<T> right(routine, 9, "ldb", b, op, n, k);
  if (routine.check({{3, "n", n, 0},
                     {4, "k", k, 0},
                     left.bound,
                     right.bound,
                     routine.leading(12, "ldc", c, n, n)}) != 0) {
    return;
  }
  run<T>(routine, n, k, [&](const Context<T>& context) {
    detail::syr2k(context, symmetry, alpha, left.matrix, right.matrix, beta,
                  routine.matrix<T>(c, n, n));
  });
}

#define LOCKSTEP_INSTANTIATE(T) template struct Level3<T>;
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::blas
