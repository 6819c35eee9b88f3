#pragma once

// The Kokkos kernels in which a thread takes a system straight from the caller's memory.

#include <lockstep/small/detail/batched/routines.hpp>

namespace lockstep::detail::small {

/// LU in registers, up to the order `Most`.
template <class T, int Most>
struct RegisterKernel {
  Stored<T> a;
  Stored<int> pivots;
  Stored<int> status;

  LOCKSTEP_WHOLE void operator()(Index matrix) const {
    const auto n = static_cast<int>(a.rows);
    const Matrix<T> given = a[matrix];
    T entries[Most][Most];
    const auto own = local(entries).leading(n, n);
    copy(Alone{}, own, given);
    *status[matrix].data =
        factor(Alone{}, own, [&](int j, int row) { pivots[matrix](j, 0) = row + 1; });
    each_entry(Alone{}, own, [&](int i, int j) { given(i, j) = own(i, j); });
  }
};

/// Each step of a tridiagonal system needs the one before, so a thread has nothing to share.
template <class T>
struct TridiagonalKernel {
  Job<T> job;

  LOCKSTEP_WHOLE void operator()(Index matrix) const {
    *job.status[matrix].data =
        run<Routine::gtsv>(Alone{}, job.settings, system_in_place<true, T>(job, matrix, nullptr));
  }
};

/// Gives the caller the pivots and the status of matrices that were factored one by one.
template <class T>
struct FinishFactors {
  Job<T> job;
  const int* pivots;

  LOCKSTEP_WHOLE void operator()(Index matrix) const {
    const auto system = system_in_place<true, T>(job, matrix, nullptr);
    for (int i = 0; i < system.rows; ++i) system.ints(i) = pivots[matrix * system.rows + i];
    *job.status[matrix].data = status_of_diagonal(system.numbers[0]);
  }
};

}  // namespace lockstep::detail::small
