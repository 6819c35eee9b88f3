#include "blas/solvers.hpp"

#include <cstdlib>
#include <limits>
#include <string>

#include <fmt/core.h>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/contract/registry.hpp>

#include "blas/call.hpp"
#include "blas/messages.hpp"
#include "blas/process.hpp"
#include "blas/products.hpp"
#include "core/heap.hpp"
#include "core/stopwatch.hpp"
#include "dense/factor/offloaded_lu.hpp"

namespace lockstep::detail::blas {
namespace {

template <class T>
Matrix<T> matrix_of(Array array, Index rows, Index cols) {
  return {static_cast<T*>(array.data), rows, cols, {1, array.leading}};
}

/// Calls work(context), and logs it.
template <class T, class Work>
void solve(const Routine& routine, Index m, Index n, const Work& work) {
  const Stopwatch watch;
  const bool logs = settings().logs;
  const Queue queue{.kind = Queue::Kind::host, .threads = allowed_threads()};
  try {
    const ThreadMemory memory;
    Context<T> context = tuned_context<T>(queue, heap, allowed_options());
    context.options.workspace = &memory->products;
    context.scratch_workspace = &memory->solvers;
    context.rescue = [](const Product<T>& product, const std::exception& failure) {
      finish(product, failure);
    };
    work(context);
  } catch (const std::exception& failure) {
    say(std::string(routine.name) +
        " cannot go on, and has no way to return that: " + failure.what());
    std::abort();
  }
  if (!logs) return;
  log(fmt::format("{} m={} n={}", routine.name, m, n), queue.threads, watch.seconds());
}

/// As in LAPACK, only a zero pivot is reported. NumPy would give a matrix of NaN a determinant of
/// 0.
template <class T>
int factor_anywhere(Context<T>& context, const Matrix<T>& a, int* pivots) {
  try {
    if (const auto faults = lu::factor_on_card(context, a, pivots)) {
      return static_cast<int>(faults->zero);
    }
  } catch (const Error& failure) {
    give_up_gpu(failure, true);
    context.options.offload.when = Offload::never;
  }
  return static_cast<int>(lu::factor(SolverContext<T>(context, a.footprint()), a, pivots).zero);
}

template <class T>
int factor(Context<T>& context, const Matrix<T>& a, PivotList& pivots) {
  const int info = factor_anywhere(context, a, pivots.for_writing(lesser(a.rows, a.cols)));
  pivots.deliver();
  return info;
}

constexpr Index most_rows = std::numeric_limits<int>::max();  // which a pivot can name

}  // namespace

template <class T>
void trsm(const char* name, FortranLetters letters, Index m, Index n, T alpha, Array a, Array b) {
  const Routine routine{name, type_letter<T>, "TRSM"};
  const char texts[4][2] = {{letters.side}, {letters.uplo}, {letters.trans}, {letters.diag}};
  const auto form =
      form_of({texts[0], texts[1], texts[2], texts[3]},
              [&](int position, const std::string& cause) { routine.refuse(position, cause); });
  if (!form) return;
  const Index order = form->from_left ? m : n;
  const int wrong = routine.check({{5, "m", m, 0},
                                   {6, "n", n, 0},
                                   leading(9, "lda", a.leading, order, order),
                                   leading(11, "ldb", b.leading, m, n)});
  if (wrong != 0) return;

  solve<T>(routine, m, n, [&](const Context<T>& context) {
    detail::trsm(context, *form, alpha, matrix_of<const T>(a, order, order), matrix_of<T>(b, m, n));
  });
}

template <class T>
int getrf(const char* name, Index m, Index n, Array a, PivotList pivots) {
  const Routine routine{name, type_letter<T>, "GETRF"};
  int info = -routine.check(
      {{1, "m", m, 0, most_rows}, {2, "n", n, 0}, leading(4, "lda", a.leading, m, n)});
  if (info != 0 || m == 0 || n == 0) return info;
  solve<T>(routine, m, n,
           [&](Context<T>& context) { info = factor(context, matrix_of<T>(a, m, n), pivots); });
  return info;
}

template <class T>
int getrs(const char* name, char trans, Index n, Index sides, Array a, PivotList pivots, Array b) {
  const Routine routine{name, type_letter<T>, "GETRS"};
  if (!op_of_letter(trans)) {
    routine.refuse(1, "trans must be N, T or C");
    return -1;
  }
  const int info = -routine.check({{2, "n", n, 0},
                                   {3, "nrhs", sides, 0},
                                   leading(5, "lda", a.leading, n, n),
                                   leading(8, "ldb", b.leading, n, sides)});
  if (info != 0 || sides == 0) return info;
  if (!pivots.are_rows_of(n)) {
    routine.refuse(6, "each entry of ipiv must be from 1 to n");
    return -6;
  }
  solve<T>(routine, n, sides, [&](const Context<T>& context) {
    lu::solve_factored(SolverContext<T>(context), op_of_letter(trans).value_or(Op::none),
                       matrix_of<const T>(a, n, n), pivots.for_reading(n),
                       matrix_of<T>(b, n, sides));
  });
  return 0;
}

template <class T>
int gesv(const char* name, Index n, Index sides, Array a, PivotList pivots, Array b) {
  const Routine routine{name, type_letter<T>, "GESV"};
  int info = -routine.check({{1, "n", n, 0},
                             {2, "nrhs", sides, 0},
                             leading(4, "lda", a.leading, n, n),
                             leading(7, "ldb", b.leading, n, sides)});
  if (info != 0) return info;
  solve<T>(routine, n, sides, [&](Context<T>& context) {
    info = factor(context, matrix_of<T>(a, n, n), pivots);
    if (info != 0) return;
    lu::solve_factored(SolverContext<T>(context), Op::none, matrix_of<const T>(a, n, n),
                       pivots.for_reading(n), matrix_of<T>(b, n, sides));
  });
  return info;
}

#define LOCKSTEP_INSTANTIATE(T)                                                      \
  template void trsm<T>(const char*, FortranLetters, Index, Index, T, Array, Array); \
  template int getrf<T>(const char*, Index, Index, Array, PivotList);                \
  template int getrs<T>(const char*, char, Index, Index, Array, PivotList, Array);   \
  template int gesv<T>(const char*, Index, Index, Array, PivotList, Array);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::blas
