#include "small/one_by_one.hpp"

#include <algorithm>
#include <vector>

#include "dense/factor/cholesky.hpp"
#include "small/in_lanes.hpp"
#include "small/least_squares.hpp"

namespace lockstep::detail::small {
namespace {

constexpr int most_unblocked_order = 16;
constexpr int most_order_for_ql = 24;

/// Of a copy of A. Large ones have whole vectors between their columns, but no power of two.
Index pitch_of(Index rows) { return rows > most_unblocked_order ? round_up(rows, 16) | 16 : rows; }

/// Only A is worth a copy: where it is spoilt, or where it is read often and is interleaved.
template <class T>
bool copies_a(const Job<T>& job) {
  if (job.routine == Routine::gtsv || job.routine == Routine::solve) return false;
  return !is_blocked(job.routine) || job.a().is_interleaved();
}

template <class T>
Index entries_of_copy(const Job<T>& job) {
  return copies_a(job) ? pitch_of(job.rows()) * (job.cols() + 1) : 0;
}

/// By the routines for large matrices.
template <class T>
int run_large(const SolverContext<T>& context, const Job<T>& job, const System<T, false>& system) {
  if constexpr (!is_complex<T>) {
    if (job.routine == Routine::gels) return solve_least_squares(context, job.settings, system);
  }
  const int n = system.rows;
  const Matrix<T> a = matrix_of(system.numbers[0].leading(n, n));
  if (job.routine == Routine::potrf) return static_cast<int>(cholesky::factor(context, a).first());
  if (job.routine == Routine::getrf) {
    std::vector<int> pivots(n);
    const Faults faults = lu::factor(context, a, pivots.data());
    for (int i = 0; i < n; ++i) system.ints(i) = pivots[i];
    return static_cast<int>(faults.first());
  }
  const FactorForm form = job.settings.form;
  const auto b = system.numbers[1].leading(n, system.numbers[1].cols);
  const Matrix<T> upper = form.is_upper_transposed() ? a.transposed() : a;
  if (form.is_lower_unit()) apply_pivots(Alone{}, system.ints, false, b);
  trsm<T>(context, {a.read_only(), true, form.is_lower_unit(), form.conjugated}, matrix_of(b));
  trsm<T>(context, {upper.read_only(), false, form.is_upper_unit(), form.is_upper_conjugated()},
          matrix_of(b));
  if (form.is_upper_unit()) apply_pivots(Alone{}, system.ints, true, b);
  return 0;
}

template <class T>
void copy_part(const Operand<T, false>& to, const Operand<T, false>& from, bool is_lower) {
  constexpr int block = 16;  // of columns, whose lines stay in the cache if the rows are adjacent
  for (int left = 0; left < to.cols; left += block) {
    for (int top = is_lower ? left : 0; top < to.rows; top += block) {
      for (int j = left; j < std::min(left + block, to.cols); ++j) {
        for (int i = is_lower ? std::max(top, j) : top; i < std::min(top + block, to.rows); ++i) {
          to(i, j) = from(i, j);
        }
      }
    }
  }
}

}  // namespace

template <class T>
Index bytes_for_one(const Job<T>& job) {
  const Index of_copy_and_work = (entries_of_copy(job) + job.work()) * sizeof(T);
  if (job.routine != Routine::syev) return of_copy_and_work;
  return std::max(of_copy_and_work, EigenWorkspace<RealOf<T>>(nullptr, 1, job.rows()).bytes);
}

template <class T>
void run_one(const SolverContext<T>& context, const Job<T>& job, Index matrix, std::byte* bytes) {
  if constexpr (!is_complex<T>) {
    if (job.routine == Routine::syev && job.rows_of(matrix) > most_order_for_ql) {
      const EigenSlice<T> slice(job, matrix, {bytes, 1, job.rows_of(matrix)});
      return with_vectors_of(context, [&]<int Bytes>() {
        solve_large_eigenproblem<T, Bytes>(context, slice, job.settings.wants_vectors);
      });
    }
  }

  T* const memory = reinterpret_cast<T*>(bytes);
  const System<T, false> given = system_in_place<false>(job, matrix, memory + entries_of_copy(job));
  const bool is_large = given.rows > most_unblocked_order &&
                        (is_blocked(job.routine) || job.routine == Routine::gels);

  const auto original = given.numbers[0].leading(given.rows, given.cols);
  const Operand<T, false> packed{memory, given.rows, given.cols, 1, pitch_of(given.rows)};
  System<T, false> system = given;
  if (copies_a(job)) copy_part(system.numbers[0] = packed, original, job.numbers[0].is_lower);

  int status = 0;
  if (is_large) {
    status = run_large(context, job, system);
  } else {
    visit_routine<T>(job.routine, [&]<Routine Which>(RoutineIs<Which>) {
      status = run<Which>(Alone{}, job.settings, system);
    });
  }
  if (copies_a(job) && job.numbers[0].is_written) {
    copy_part(original, packed, job.numbers[0].is_lower);
  }
  if (job.status.data != nullptr) *job.status[matrix].data = status;
}

#define LOCKSTEP_INSTANTIATE(T)                \
  template Index bytes_for_one(const Job<T>&); \
  template void run_one(const SolverContext<T>&, const Job<T>&, Index, std::byte*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::small
