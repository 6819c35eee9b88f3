#pragma once

// Line j of shared memory holds row j of A at first, and then column j of L from its diagonal down.

#include "cuda/batched/rows.cuh"

namespace lockstep::detail::gpu::cuda::batched {

template <class T>
__host__ __device__ constexpr int entries_for_cholesky(int order) {
  return (order | 1) * pitch_for<T>(order);
}

template <class T, int Width, int Lanes>
__global__ void __launch_bounds__(Lanes > 0 ? 128 : Width)
    cholesky_kernel(LOCKSTEP_KERNEL_ARGUMENT Panel<T> panel) {
  using Threads = Group<Lanes>;
  using Real = RealOf<T>;
  const auto n = static_cast<int>(panel.a.rows);
  const int pitch = pitch_for<T>(n);
  const auto lines_of = [&](Seat seat) {
    return shared_memory<T>() + seat.group * entries_for_cholesky<T>(n);
  };
  const auto matrix_of = [&](Seat seat) {
    return Index{blockIdx.x} * Threads::count() + seat.group;
  };

  const Seat mover = Threads::seat_for(panel.a.is_interleaved());
  const auto move_entries = [&](const auto& stored, const auto& visit) {
    if (matrix_of(mover) < stored.count)
      Threads::for_each_entry(mover.rank, stored[matrix_of(mover)], visit);
  };
  move_entries(panel.a, [&](int i, int j, T& entry) {
    start_copy(lines_of(mover) + i * pitch + j, entry, j <= i);
  });
  finish_copies();
  if (panel.update.data != nullptr) {
    move_entries(panel.update, [&](int i, int j, const T& entry) {
      T& own = lines_of(mover)[i * pitch + j];
      own = own - entry;
    });
    __syncthreads();
  }

  const Seat seat = Threads::seat();
  const bool has_row = matrix_of(seat) < panel.a.count && seat.rank < n;
  T* const lines = lines_of(seat);
  Row<T, Width> row;
  if (has_row) row.load(lines + seat.rank * pitch, seat.rank + 1);

  int failure = 0;
  Real diagonal = 0;
#pragma unroll 1
  for (int j = 0; j < n; ++j) {
    T* const column = lines + j * pitch;
    if (seat.rank == j) column[0] = row.entries[0];
    Threads::sync();
    const Real pivot = *reinterpret_cast<const Real*>(column);
    const bool is_usable = pivot > 0 && lu::is_finite(pivot);
    if (failure == 0 && !is_usable) failure = j + 1;
    const Real root = ::sqrt(is_usable ? pivot : Real(1));
    const T entry = scaled(T(1 / root), row.entries[0]);
    if (seat.rank == j) diagonal = is_usable ? root : pivot;
    if (has_row && seat.rank > j) column[seat.rank - j] = conjugate_if(true, entry);
    Threads::sync();
    row.eliminate(entry, column, n - j);
  }

  Threads::sync();
  if (has_row) lines[seat.rank * pitch] = T(diagonal);
  if (has_row && seat.rank == 0) report(panel, matrix_of(seat), failure);
  __syncthreads();
  move_entries(panel.a, [&](int i, int j, T& entry) {
    if (j <= i) entry = conjugate_if(j < i, lines_of(mover)[j * pitch + i - j]);
  });
}

template <class T>
void factor_cholesky(const Queue& queue, const Panel<T>& square) {
  const auto n = static_cast<int>(square.a.rows);
  const int lanes = lanes_for(n);
  auto kernel = lanes == 8    ? cholesky_kernel<T, 8, 8>
                : lanes == 16 ? cholesky_kernel<T, 16, 16>
                              : cholesky_kernel<T, 32, 32>;
  if constexpr (panel_width<T> == 32) {
    if (lanes == 0) kernel = cholesky_kernel<T, 64, 0>;
  }
  launch_panels(queue, kernel, lanes, square, entries_for_cholesky<T>(n) * sizeof(T));
}

}  // namespace lockstep::detail::gpu::cuda::batched
