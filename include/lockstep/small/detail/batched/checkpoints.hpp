#pragma once

// Tridiagonal systems with one right-hand side, on any GPU. Memory sets their speed, so U is never
// written. A thread keeps a stretch of it in registers, and computes each stretch again on the way
// back, from a checkpoint.

#include <algorithm>
#include <string>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/small/detail/batched/routes.hpp>
#include <lockstep/small/detail/batched/routines.hpp>

namespace lockstep::detail::small {

template <class T, int Stretch>
struct CheckpointingKernel {
  using Row = TridiagonalRow<T>;
  static constexpr int saved = 3;  ///< numbers in a checkpoint

  // Not the whole job, as Kokkos takes longer to launch a large kernel.
  Stored<T> vectors[most_arguments];
  Stored<int> statuses;
  Stored<const int> sizes;
  T* checkpoints;  ///< interleaved

  LOCKSTEP_WHOLE void operator()(Index matrix) const {
    const auto vector = [&](int which) {
      const Stored<T>& all = vectors[which];
      return Operand<T>{all[matrix].data, 0, 1, all.steps.row, 0};
    };
    const Operand<T> lower = vector(0);
    const Operand<T> diagonal = vector(1);
    const Operand<T> upper = vector(2);
    const Operand<T> b = vector(3);
    const int n = sizes.data == nullptr ? static_cast<int>(vectors[1].rows) : *sizes[matrix].data;
    const T zero(0);
    const auto checkpoint = [&](int stretch, int i) -> T& {
      return checkpoints[(Index{stretch} * saved + i) * statuses.count + matrix];
    };
    const int last = (n - 1) / Stretch;
    int status = 0;
    Row left{};
    if (n > 0) left = {diagonal(0), n > 1 ? upper(0) : zero, zero, b(0)};
    T below[2] = {zero, zero};  // the unknowns of the next two rows

    LOCKSTEP_KEEP_LOOP
    for (int turn = 0; turn <= 2 * last; ++turn) {
      const int stretch = turn <= last ? turn : 2 * last - turn;
      const int first = stretch * Stretch;
      if (turn < last) {
        checkpoint(stretch, 0) = left.first;
        checkpoint(stretch, 1) = left.second;
        checkpoint(stretch, 2) = left.side;
      } else if (turn > last) {
        left = {checkpoint(stretch, 0), checkpoint(stretch, 1), zero, checkpoint(stretch, 2)};
      }
      const Span<Stretch> own{0, n - first};
      Row rows[Stretch];
      ascend(Span<Stretch>{0, Stretch}, [&](int r) {
        const int i = first + r + 1;
        rows[r] = {i < n ? lower(i - 1) : zero, i < n ? diagonal(i) : zero,
                   i + 1 < n ? upper(i) : zero, i < n ? b(i) : zero};
      });
      ascend(own, [&](int r) {
        rows[r] = first + r + 1 < n ? RowStep<T>(left, rows[r]).apply(left, rows[r]) : left;
      });
      if (turn < last) continue;

      // An unknown is stored one row late, as the stretch above still needs that row's side.
      descend(own, [&](int r) {
        if (first + r + 1 < n) b(first + r + 1) = below[0];
        if (is_bad_pivot(rows[r].first)) status = first + r + 1;
        rows[r].solve(below);
      });
    }
    if (n > 0) b(0) = below[0];
    *statuses[matrix].data = status;
  }
};

template <class Space, class T>
void solve_tridiagonals(const std::string& label, const Space& space, const Context<T>& context,
                        const Job<T>& job) {
  const auto launch = [&]<int Stretch>() {
    using Kernel = CheckpointingKernel<T, Stretch>;
    const Index bytes = Index{(job.rows() - 1) / Stretch} * Kernel::saved * sizeof(T);
    const Index each =
        std::clamp<Index>(batched::most_workspace_bytes / (bytes + 1), 1, job.count());
    const WorkspaceLease lease(nullptr, context.queue, context.allocator, each * bytes);
    for (Index first = 0; first < job.count(); first += each) {
      const auto slice = [&](int which) { return job.numbers[which].stored.slice(first, each); };
      const Kernel kernel{{slice(0), slice(1), slice(2), slice(3)},
                          job.status.slice(first, each),
                          job.sizes.slice(first, each),
                          reinterpret_cast<T*>(lease.data())};
      for_each_index(label, space, kernel.statuses.count, kernel);
    }
  };
  // Long stretches save passes and use whole lines of memory, but leave room for fewer threads.
  const int most_for_short = job.numbers[1].stored.is_interleaved() ? 128 : 12;
  if constexpr (!is_complex<T>) {
    if (job.rows() > most_for_short) return launch.template operator()<16>();
  }
  launch.template operator()<4>();
}

}  // namespace lockstep::detail::small
