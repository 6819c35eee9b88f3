#include "blas/lapack.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "blas/call.hpp"
#include "blas/run.hpp"
#include "dense/factor/cholesky.hpp"
#include "dense/factor/qr.hpp"

namespace lockstep::detail::blas {
namespace {

constexpr Index most_rows = std::numeric_limits<int>::max();  // which a pivot can name

/// As in LAPACK, only a zero pivot is reported. NumPy would give a matrix of NaN a determinant of
/// 0.
template <class T>
int factor_lu(const Context<T>& context, const Matrix<T>& a, PivotList& pivots) {
  const Faults faults = lu::factor_anywhere(context, a, pivots.for_writing(lesser(a.rows, a.cols)));
  pivots.deliver();
  return static_cast<int>(faults.zero);
}

template <class T>
int factor_cholesky(const Context<T>& context, char uplo, const Matrix<T>& a) {
  return static_cast<int>(
      cholesky::factor_anywhere(context, is(uplo, "L") ? a : a.transposed()).zero);
}

int check_definite_system(const Routine& routine, char uplo, Index n, Index sides, Array a,
                          Array b) {
  if (const int wrong = routine.check_letters({{"uplo", uplo, "LU"}})) return wrong;
  return routine.check({{2, "n", n, 0},
                        {3, "nrhs", sides, 0},
                        routine.leading(5, "lda", a, n, n),
                        routine.leading(7, "ldb", b, n, sides)});
}

bool is_query(Work work) { return work.length == -1; }

Routine::Bound bound_of(int position, Work work, Index least) {
  return {position, "lwork", work.length, is_query(work) ? -1 : std::max<Index>(least, 1)};
}

/// Returns whether that is all. Callers pass the answer on to routines of their own LAPACK, so it
/// is enough for those to work in blocks.
template <class T>
bool tell_length(Work work, Index least) {
  constexpr Index lapack_block = 32;
  constexpr Index most = Index{1} << 30;
  const Index wanted = std::max(lesser(lapack_block * least, most),
                                least + least / 1024 + 1);  // past a float's rounding
  *static_cast<T*>(work.data) = T(static_cast<RealOf<T>>(wanted));
  return is_query(work);
}

template <class T>
Matrix<T> column_of(T* data, Index count) {
  return {data, count, 1, {1, count}};
}

/// Brings a matrix from near the ends of the range, as LAPACK's gels does, and returns the power of
/// two that it has applied. That is 0 for a matrix of zeros.
template <class T>
RealOf<T> moderate(const Context<T>& context, const Matrix<T>& a) {
  using Real = RealOf<T>;
  constexpr Real margin = 1 / std::numeric_limits<Real>::epsilon();
  decltype(lu::rank_as_pivot(T())) rank = 0;
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = 0; i < a.rows; ++i) rank = std::max(rank, lu::rank_as_pivot(a(i, j)));
  }
  const auto size = bit_cast<Real>(rank);
  if (size == 0) return 0;
  const Real factor = size < std::numeric_limits<Real>::min() * margin   ? margin * margin
                      : size > std::numeric_limits<Real>::max() / margin ? 1 / margin
                                                                         : 1;
  scale_block(context, a, T(factor));
  return factor;
}

}  // namespace

template <class T>
int Lapack<T>::getrf(const Routine& routine, Index m, Index n, Array a, PivotList pivots) {
  int info = -routine.check(
      {{1, "m", m, 0, most_rows}, {2, "n", n, 0}, routine.leading(4, "lda", a, m, n)});
  if (info != 0 || m == 0 || n == 0) return info;
  run<T>(routine, m, n, [&](const Context<T>& context) {
    info = factor_lu(context, routine.matrix<T>(a, m, n), pivots);
  });
  return info;
}

template <class T>
int Lapack<T>::getrs(const Routine& routine, char trans, Index n, Index sides, Array a,
                     PivotList pivots, Array b) {
  if (const int wrong = routine.check_letters({{"trans", trans, "NTC"}})) return -wrong;
  const int info = -routine.check({{2, "n", n, 0},
                                   {3, "nrhs", sides, 0},
                                   routine.leading(5, "lda", a, n, n),
                                   routine.leading(8, "ldb", b, n, sides)});
  if (info != 0 || sides == 0) return info;
  if (!pivots.are_rows_of(n)) {
    routine.refuse(6, "each entry of ipiv must be from 1 to n");
    return -6;
  }
  run<T>(routine, n, sides, [&](const Context<T>& context) {
    lu::solve_factored(SolverContext<T>(context), op_of_letter(trans).value_or(Op::none),
                       routine.matrix<const T>(a, n, n), pivots.for_reading(n),
                       routine.matrix<T>(b, n, sides));
  });
  return 0;
}

template <class T>
int Lapack<T>::gesv(const Routine& routine, Index n, Index sides, Array a, PivotList pivots,
                    Array b) {
  int info = -routine.check({{1, "n", n, 0},
                             {2, "nrhs", sides, 0},
                             routine.leading(4, "lda", a, n, n),
                             routine.leading(7, "ldb", b, n, sides)});
  if (info != 0) return info;
  run<T>(routine, n, sides, [&](const Context<T>& context) {
    info = factor_lu(context, routine.matrix<T>(a, n, n), pivots);
    if (info != 0) return;
    lu::solve_factored(SolverContext<T>(context), Op::none, routine.matrix<const T>(a, n, n),
                       pivots.for_reading(n), routine.matrix<T>(b, n, sides));
  });
  return info;
}

template <class T>
int Lapack<T>::potrf(const Routine& routine, char uplo, Index n, Array a) {
  if (const int wrong = routine.check_letters({{"uplo", uplo, "LU"}})) return -wrong;
  int info = -routine.check({{2, "n", n, 0}, routine.leading(4, "lda", a, n, n)});
  if (info != 0) return info;
  run<T>(routine, n, n, [&](const Context<T>& context) {
    info = factor_cholesky(context, uplo, routine.matrix<T>(a, n, n));
  });
  return info;
}

template <class T>
int Lapack<T>::potrs(const Routine& routine, char uplo, Index n, Index sides, Array a, Array b) {
  if (const int wrong = check_definite_system(routine, uplo, n, sides, a, b)) return -wrong;
  run<T>(routine, n, sides, [&](const Context<T>& context) {
    cholesky::solve_factored(context, is(uplo, "L"), routine.matrix<const T>(a, n, n),
                             routine.matrix<T>(b, n, sides));
  });
  return 0;
}

template <class T>
int Lapack<T>::posv(const Routine& routine, char uplo, Index n, Index sides, Array a, Array b) {
  int info = -check_definite_system(routine, uplo, n, sides, a, b);
  if (info != 0) return info;
  run<T>(routine, n, sides, [&](const Context<T>& context) {
    info = factor_cholesky(context, uplo, routine.matrix<T>(a, n, n));
    if (info != 0) return;
    cholesky::solve_factored(context, is(uplo, "L"), routine.matrix<const T>(a, n, n),
                             routine.matrix<T>(b, n, sides));
  });
  return info;
}

template <class T>
int Lapack<T>::geqrf(const Routine& routine, Index m, Index n, Array a, T* tau, Work work) {
  const int info = -routine.check({{1, "m", m, 0},
                                   {2, "n", n, 0},
                                   routine.leading(4, "lda", a, m, n),
                                   bound_of(7, work, m > 0 ? n : 1)});
  if (info != 0 || tell_length<T>(work, n)) return info;
  run<T>(routine, m, n, [&](const Context<T>& context) {
    qr::factor_anywhere(context, routine.matrix<T>(a, m, n), column_of(tau, lesser(m, n)));
  });
  return 0;
}

template <class T>
int Lapack<T>::ormqr(const Routine& routine, char side, char trans, Index m, Index n, Index k,
                     Array a, const T* tau, Array c, Work work) {
  if (const int wrong = routine.check_letters(
          {{"side", side, "LR"}, {"trans", trans, is_complex<T> ? "NC" : "NT"}})) {
    return -wrong;
  }
  const Index order = is(side, "L") ? m : n;
  const Index lines = is(side, "L") ? n : m;
  const int info = -routine.check({{3, "m", m, 0},
                                   {4, "n", n, 0},
                                   {5, "k", k, 0, order},
                                   routine.leading(7, "lda", a, order, k),
                                   routine.leading(10, "ldc", c, m, n),
                                   bound_of(12, work, lines)});
  if (info != 0 || tell_length<T>(work, lines)) return info;
  run<T>(routine, m, n, [&](const Context<T>& context) {
    qr::apply_q(context, is(side, "L"), op_of_letter(trans).value_or(Op::none),
                routine.matrix<const T>(a, order, k), column_of(tau, k),
                routine.matrix<T>(c, m, n));
  });
  return 0;
}

template <class T>
int Lapack<T>::orgqr(const Routine& routine, Index m, Index n, Index k, Array a, const T* tau,
                     Work work) {
  const int info = -routine.check({{1, "m", m, 0},
                                   {2, "n", n, 0, m},
                                   {3, "k", k, 0, n},
                                   routine.leading(5, "lda", a, m, n),
                                   bound_of(8, work, n)});
  if (info != 0 || tell_length<T>(work, n)) return info;
  run<T>(routine, m, n, [&](const Context<T>& context) {
    qr::form_q(context, routine.matrix<T>(a, m, n), column_of(tau, k));
  });
  return 0;
}

template <class T>
int Lapack<T>::gels(const Routine& routine, char trans, Index m, Index n, Index sides, Array a,
                    Array b, Work work) {
  if (const int wrong = routine.check_letters({{"trans", trans, is_complex<T> ? "NC" : "NT"}})) {
    return -wrong;
  }
  const Index least = lesser(m, n) + std::max(lesser(m, n), sides);
  int info = -routine.check({{2, "m", m, 0},
                             {3, "n", n, 0},
                             {4, "nrhs", sides, 0},
                             routine.leading(6, "lda", a, m, n),
                             routine.leading(8, "ldb", b, std::max(m, n), sides),
                             bound_of(10, work, least)});
  if (info != 0 || tell_length<T>(work, least) || sides == 0) return info;
  run<T>(routine, m, n, [&](const Context<T>& context) {
    const Op op = op_of_letter(trans).value_or(Op::none);
    const Matrix<T> whole = routine.matrix<T>(b, std::max(m, n), sides);
    const RealOf<T> of_a = moderate(context, routine.matrix<T>(a, m, n));
    if (of_a == 0) return scale_block(context, whole, T(0));
    const RealOf<T> of_b = moderate(context, whole.block(0, 0, transposes(op) ? n : m, sides));
    info = static_cast<int>(
        qr::least_squares(context, op, routine.matrix<T>(a, m, n), whole, true).zero);
    if (of_b == 0) return;
    const Index unknowns = info != 0 ? 0 : transposes(op) ? m : n;
    scale_block(context, whole.block(0, 0, unknowns, sides), T(of_a / of_b));
    scale_block(context, whole.block(unknowns, 0, whole.rows - unknowns, sides), T(1 / of_b));
  });
  return info;
}

#define LOCKSTEP_INSTANTIATE(T) template struct Lapack<T>;
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::blas
