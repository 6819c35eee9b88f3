// A batch on a CPU. Small real systems run across the lanes of a vector, and others one by one.

#include <algorithm>
#include <limits>
#include <vector>

#include <lockstep/small/detail/batched/routes.hpp>

#include "cpu/processor.hpp"
#include "dense/factor/lu.hpp"
#include "small/in_lanes.hpp"

namespace lockstep::detail::small {
namespace {

/// Past these orders, the lanes' copies no longer fit the cache, or blocking gains more than they
/// do.
int most_order_in_lanes(Routine routine) {
  switch (routine) {
    case Routine::getrf:
    case Routine::potrf:
      return 80;
    case Routine::solve:
      return 64;
    default:
      return std::numeric_limits<int>::max();
  }
}

constexpr int most_unblocked_order = 16;

template <class T>
Matrix<T> matrix_of(const Operand<T, false>& a) {
  return {a.data, a.rows, a.cols, {a.row_step, a.col_step}};
}

/// Looks left, in panels of `width` and then of the leaves'. It spoils the upper triangle.
template <class T>
int factor_cholesky(const Context<T>& context, const Matrix<T>& a, Index first, Index end,
                    Index width) {
  const auto stack_at = [&](Index i, Index j) {
    return batched::Stack<T>{&a(i, j), {0, a.strides.row, a.strides.col}, false};
  };
  for (Index left = first; left < end; left += width) {
    const Index cols = lesser(width, end - left);
    const batched::Stack<const T> done{&a(left, first), stack_at(0, 0).steps, false};
    batched::Stack<const T> adjoint = done.transposed();
    adjoint.conjugated = true;
    if (left > first) {
      batched::multiply_one<T>(context, {{1, a.rows - left, cols, left - first},
                                         T(-1),
                                         done,
                                         adjoint,
                                         T(1),
                                         stack_at(left, left)});
    }
    if (cols > most_unblocked_order) {
      if (const int status = factor_cholesky(context, a, left, left + cols, most_unblocked_order)) {
        return status;
      }
      continue;
    }
    const auto order = static_cast<int>(cols);
    const int status = potrf(
        Alone{}, Operand<T, false>{&a(left, left), order, order, a.strides.row, a.strides.col});
    if (status != 0) return static_cast<int>(left) + status;
    if (left + cols == a.rows) break;
    trsm<T>(context, {a.block(left, left, cols, cols).read_only(), true, false, true},
            a.block(left + cols, left, a.rows - left - cols, cols).transposed());
  }
  return 0;
}

/// By the routines for large matrices.
template <class T>
int run_large(const SolverContext<T>& context, const Job<T>& job, const System<T, false>& system) {
  const int n = system.rows;
  const Matrix<T> a = matrix_of(system.numbers[0].leading(n, n));
  if (job.routine == Routine::potrf) return factor_cholesky(context, a, 0, n, 96);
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

/// `memory` has room for the packing.
template <class T>
void run_one(const SolverContext<T>& context, const Job<T>& job, const Packing& packing,
             Index matrix, T* memory) {
  const System<T, false> given = system_in_place<false>(job, matrix, memory + packing.work.offset);
  const bool is_large = given.rows > most_unblocked_order && is_blocked(job.routine);

  // Only A is worth a copy: where it is spoilt, or where it is read often and is interleaved.
  const bool is_read_once = job.routine == Routine::gtsv || job.routine == Routine::solve;
  const bool is_left_in_place =
      is_read_once || (job.routine == Routine::getrf && !job.a().is_interleaved());
  const auto original = given.numbers[0].leading(given.rows, given.cols);
  const Operand<T, false> packed{memory, given.rows, given.cols, 1, given.rows | 1};
  System<T, false> system = given;
  if (!is_left_in_place) {
    if (job.routine == Routine::potrf) std::fill_n(memory, packed.cols * packed.col_step, T(0));
    copy_part(system.numbers[0] = packed, original, job.numbers[0].is_lower);
  }

  int status = 0;
  if (is_large) status = run_large(context, job, system);
  if (!is_large) {
    visit_routine<T>(job.routine, [&]<Routine Which>(RoutineIs<Which>) {
      status = run<Which>(Alone{}, job.settings, system);
    });
  }
  if (!is_left_in_place && job.numbers[0].is_written) {
    copy_part(original, packed, job.numbers[0].is_lower);
  }
  if (job.status.data != nullptr) *job.status[matrix].data = status;
}

template <class T>
auto lane_kernel(int vector_bytes) {
  if constexpr (cpu::has_wider_vectors) {
    if (vector_bytes == 64) return run_in_lanes<T, 64>;
    if (vector_bytes == 32) return run_in_lanes<T, 32>;
  }
  return run_in_lanes<T, 16>;
}

}  // namespace

template <class T>
void run_on_cpu(const Context<T>& context, const Job<T>& job, const batched::ForEachTask& threads) {
  const Packing packing = Packing::of(job, false);
  const auto with_memory = [&](Index workers, Index items, Index bytes, const auto& work) {
    const Index each = round_up(bytes, WorkspaceLease::alignment);
    const WorkspaceLease lease(nullptr, context.queue, context.allocator, workers * each);
    batched::share_out(threads, workers, items, [&](Index worker, Index first, Index end) {
      work(first, end, lease.data() + worker * each);
    });
  };

  if constexpr (!is_complex<T>) {
    constexpr Index most_bytes = Index{32} << 20;
    const int vector_bytes = context.backend->batch.vector_bytes;
    const Index width = vector_bytes / sizeof(T);
    const Index bytes = Index{packing.entries + packing.ints} * vector_bytes;
    if (job.sizes.data == nullptr && job.cols() <= most_order_in_lanes(job.routine) &&
        bytes <= most_bytes) {
      const Index groups = ceil_div(job.count(), width);
      return with_memory(lesser(context.queue.threads, groups), groups, bytes,
                         [&](Index first, Index end, std::byte* memory) {
                           lane_kernel<T>(vector_bytes)(job, packing, first * width,
                                                        lesser(end * width, job.count()), memory);
                         });
    }
  }

  const double order = is_blocked(job.routine) ? job.rows() : 0;
  const Index workers =
      batched::count_workers(context.queue, job.count(), order * order * order / 3);
  const Context<T> own = batched::context_of_worker(context, workers);
  with_memory(workers, job.count(), packing.entries * sizeof(T),
              [&](Index first, Index end, std::byte* memory) {
                const SolverContext<T> solver(
                    own, {nullptr, sizeof(T), job.rows(), 0, job.cols()});  // any strides
                for (Index matrix = first; matrix < end; ++matrix) {
                  run_one(solver, job, packing, matrix, reinterpret_cast<T*>(memory));
                }
              });
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void run_on_cpu(const Context<T>&, const Job<T>&, const batched::ForEachTask&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::small
