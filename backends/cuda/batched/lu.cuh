#pragma once

// Rows do not move when they are swapped: a thread only notes where its own now belongs. Its line
// of shared memory fills with its multipliers from the end, and with its row of U from the start.

#include "cuda/batched/pivot_search.cuh"

namespace lockstep::detail::gpu::cuda::batched {

/// The lines, then for each place the thread whose row belongs there, then the bids of the warps.
template <class T>
__host__ __device__ constexpr int bytes_for_lu(int rows, int cols, bool is_block) {
  const int bids = is_block ? most_panel_rows / 32 : 0;
  return round_up(rows * (pitch_for<T>(cols) * sizeof(T) + sizeof(int)) + bids * sizeof(Bid), 32) +
         16;
}

template <class T, int Width, int Lanes>
__global__ void __launch_bounds__(Lanes > 0                ? 128
                                  : Width > panel_width<T> ? Width
                                                           : most_panel_rows)
    lu_kernel(LOCKSTEP_KERNEL_ARGUMENT Panel<T> panel) {
  using Threads = Group<Lanes>;
  const auto rows = static_cast<int>(panel.a.rows);
  const auto cols = static_cast<int>(panel.a.cols);
  const int pitch = pitch_for<T>(cols);
  const auto lines_of = [&](Seat seat) {
    return reinterpret_cast<T*>(shared_memory<char>() +
                                seat.group * bytes_for_lu<T>(rows, cols, Lanes == 0));
  };
  const auto holders_of = [&](Seat seat) {
    return reinterpret_cast<int*>(lines_of(seat) + rows * pitch);
  };
  const auto matrix_of = [&](Seat seat) {
    return Index{blockIdx.x} * Threads::count() + seat.group;
  };

  const Seat mover = Threads::seat_for(panel.a.is_interleaved());
  const auto move_entries = [&](const auto& visit) {
    if (matrix_of(mover) >= panel.a.count) return;
    Threads::for_each_entry(mover.rank, panel.a[matrix_of(mover)], visit);
  };
  move_entries([&](int i, int j, T& entry) { start_copy(lines_of(mover) + i * pitch + j, entry); });
  finish_copies();

  const Seat seat = Threads::seat();
  const bool has_row = matrix_of(seat) < panel.a.count && seat.rank < rows;
  T* const lines = lines_of(seat);
  T* const own = lines + seat.rank * pitch;
  Bid* const bids = reinterpret_cast<Bid*>(holders_of(seat) + rows);
  Row<T, Width> row;
  if (has_row) row.load(own, cols);

  int place = seat.rank;
  int own_pivot = 0;
  bool is_left = has_row;
#pragma unroll 1
  for (int j = 0; j < cols; ++j) {
    const Bid bid = Bid::of(lu::size_of(row.entries[0]), place * most_panel_rows + seat.rank);
    const unsigned best = best_of<Lanes>(is_left ? bid : Bid{}, bids).number();
    const int holder = best % most_panel_rows;
    const int its_place = best / most_panel_rows;
    if (seat.rank == j) own_pivot = its_place;
    if (place == j) place = its_place;
    if (is_left && seat.rank == holder) {
      place = j;
      is_left = false;
      row.store(own, cols - j);
    }
    Threads::sync();
    if (is_left) {
      const T* const of_u = lines + holder * pitch;
      const T multiplier = lu::by_pivot(of_u[0])(row.entries[0]);
      row.eliminate(multiplier, of_u, cols - j);
      own[pitch - 1 - j] = multiplier;
    }
  }

  const bool is_bad = has_row && place < cols && (own[0] == T(0) || !lu::is_finite(own[0]));
  const Bid first_bad = best_of<Lanes>(is_bad ? Bid::of(0.0F, place) : Bid{}, bids);
  if (has_row) {
    holders_of(seat)[place] = seat.rank;
    if (seat.rank == 0)
      report(panel, matrix_of(seat), first_bad.high > 0 ? first_bad.number() + 1 : 0);
    if (seat.rank < cols) {
      panel.pivots[matrix_of(seat)](panel.first + seat.rank, 0) = panel.first + own_pivot + 1;
    }
  }
  __syncthreads();
  move_entries([&](int i, int j, T& entry) {
    entry = lines_of(mover)[holders_of(mover)[i] * pitch + (j >= i ? j - i : pitch - 1 - j)];
  });
}

template <class T>
void factor_lu(const Queue& queue, const Panel<T>& panel) {
  constexpr int width = panel_width<T>;
  const auto rows = static_cast<int>(panel.a.rows);
  const auto cols = static_cast<int>(panel.a.cols);
  const int lanes = rows <= 4 ? 4 : lanes_for(rows);
  auto kernel = lanes == 4    ? lu_kernel<T, 4, 4>
                : lanes == 8  ? lu_kernel<T, 8, 8>
                : lanes == 16 ? lu_kernel<T, 16, 16>
                : lanes == 32 ? lu_kernel<T, 32, 32>
                              : lu_kernel<T, width, 0>;
  if constexpr (width == 32) {
    if (cols > width) kernel = lu_kernel<T, 64, 0>;
  }
  launch_panels(queue, kernel, lanes, panel, bytes_for_lu<T>(rows, cols, lanes == 0));
}

}  // namespace lockstep::detail::gpu::cuda::batched
