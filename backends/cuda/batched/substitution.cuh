#pragma once

// Triangular solves: for many right-hand sides of a few rows, and for a few of many.

#include <algorithm>

#include "cuda/batched/rows.cuh"

namespace lockstep::detail::gpu::cuda::batched {

using detail::batched::FactoredSystems;
using detail::batched::FactorForm;
using detail::batched::LowerTriangles;

template <class T>
struct Substitutions {
  LowerTriangles<T> lower;
  Stored<T> b;
  unsigned blocks_each;
};

/// A thread for each right-hand side. conj(L) x = b is solved as L conj(x) = conj(b).
template <class T>
__global__ void __launch_bounds__(128)
    substitution_kernel(LOCKSTEP_KERNEL_ARGUMENT Substitutions<T> job) {
  using Threads = Group<0>;
  const auto n = static_cast<int>(job.b.rows);
  const int pitch = pitch_for<T>(n);
  const int rank = threadIdx.x;
  const Index matrix = blockIdx.x / job.blocks_each;
  const Index first = Index{blockIdx.x % job.blocks_each} * blockDim.x;
  const Matrix<T> b = job.b[matrix].columns(first, lesser(job.b.cols - first, blockDim.x));
  T* const columns = shared_memory<T>();  // of the triangle, each from its diagonal down
  T* const sides = columns + n * pitch;

  Threads::for_each_entry(rank, job.lower.a[matrix], [&](int i, int j, const T& entry) {
    start_copy(columns + j * pitch + i - j, entry, j <= i);
  });
  Threads::for_each_entry(
      rank, b, [&](int i, int j, T& entry) { start_copy(sides + j * pitch + i, entry); });
  finish_copies();
  if (rank < b.cols) {
    T* const own = sides + rank * pitch;
    Row<T, panel_width<T>> row;
    row.load(own, n);
    for (T& entry : row.entries) entry = conjugate_if(job.lower.conjugated, entry);
#pragma unroll 1
    for (int k = 0; k < n; ++k) {
      const T* const column = columns + k * pitch;
      T x = row.entries[0];
      if (!job.lower.has_unit_diagonal) x = lu::unknown_of(x, lu::Divisor<T>(column[0]));
      row.eliminate(x, column, n - k);
      own[k] = conjugate_if(job.lower.conjugated, x);
    }
  }
  __syncthreads();
  Threads::for_each_entry(rank, b, [&](int i, int j, T& entry) { entry = sides[j * pitch + i]; });
}

template <class T>
void substitute(const Queue& queue, const LowerTriangles<T>& lower, const Stored<T>& b) {
  const Index blocks_each = ceil_div(b.cols, 128);
  const auto threads = static_cast<int>(round_up(ceil_div(b.cols, blocks_each), 32));
  const std::size_t bytes = (b.rows + lesser(threads, b.cols)) * pitch_for<T>(b.rows) * sizeof(T);
  const auto used = static_cast<unsigned>(ceil_div(b.cols, threads));
  launch(queue, substitution_kernel<T>, {b.count * used, threads, bytes},
         Substitutions<T>{lower, b, used});
}

/// A tile of the matrix, the right-hand side, and the pivots.
template <class T>
__host__ __device__ constexpr int entries_for_vector(int lanes, int n) {
  const int side = n < lanes ? n : lanes;
  return (side * (side | 1) + n + ceil_div(n * sizeof(int), sizeof(T))) | 1;
}

/// A group for each right-hand side, which takes the triangles a square tile at a time.
template <class T, int Lanes>
__global__ void __launch_bounds__(128)
    vector_kernel(LOCKSTEP_KERNEL_ARGUMENT FactoredSystems<T> job) {
  using Threads = Group<Lanes>;
  const auto n = static_cast<int>(job.b.rows);
  const int side = ::min(n, Lanes);
  const int pitch = side | 1;
  const auto tile_of = [&](Seat seat) {
    return shared_memory<T>() + seat.group * entries_for_vector<T>(Lanes, n);
  };
  const Seat seat = Threads::seat();
  const Seat mover = Threads::seat_for(job.a.is_interleaved());
  const Index matrix = Index{blockIdx.x} * Threads::count() + mover.group;
  const bool moves = matrix < job.b.count;
  const bool has_pivots = job.form.kind != FactorForm::Kind::cholesky;
  T* const x = tile_of(seat) + side * pitch;
  T* const moved_x = tile_of(mover) + side * pitch;

  for (int i = mover.rank; moves && i < n; i += Lanes) {
    start_copy(moved_x + i, job.b[matrix](i, blockIdx.y));
    if (has_pivots) start_copy(reinterpret_cast<int*>(moved_x + n) + i, job.pivots[matrix](i, 0));
  }
  const auto swap = [&](bool backwards) {
    for (int turn = 0; seat.rank == 0 && turn < n; ++turn) {
      const int i = backwards ? n - 1 - turn : turn;
      const int row = reinterpret_cast<const int*>(x + n)[i];
      if (row > i && row <= n) lu::exchange(x[i], x[row - 1]);
    }
    __syncwarp();
  };

#pragma unroll 1
  for (int step = 1; step >= -1; step -= 2) {
    const LowerTriangles<T> lower = step > 0 ? job.lower() : job.upper();
    T* const unknowns = step > 0 ? x : x + n - 1;
    for (int top = 0; top < n; top += Lanes) {
      const int rows = ::min(n - top, Lanes);
      const T* const own = tile_of(seat) + ::min(seat.rank, rows - 1) * pitch;
      T sum(0);
      for (int left = 0; left <= top; left += Lanes) {
        if (moves) {
          const Matrix<const T> part =
              lower.a[matrix].block(top, left, rows, ::min(n - left, Lanes));
          Threads::for_each_entry(mover.rank, part, [&](int i, int j, const T& entry) {
            start_copy(tile_of(mover) + i * pitch + j, entry, left + j <= top + i);
          });
        }
        finish_copies();
        if (top == 0 && step > 0 && job.form.is_lower_unit()) swap(false);
        if (left == 0 && seat.rank < rows) sum = unknowns[step * (top + seat.rank)];
        if (left < top) {
#pragma unroll 8
          for (int j = 0; j < Lanes; ++j) {
            sum = lu::less_product(sum, conjugate_if(lower.conjugated, own[j]),
                                   unknowns[step * (left + j)]);
          }
        } else {
          const lu::Divisor<T> divide(
              conjugate_if(lower.conjugated, own[::min(seat.rank, rows - 1)]));
#pragma unroll 1
          for (int j = 0; j < rows; ++j) {
            if (seat.rank == j && !lower.has_unit_diagonal) sum = lu::unknown_of(sum, divide);
            const T known = from_lane<Lanes>(sum, j);
            if (seat.rank > j)
              sum = lu::less_product(sum, conjugate_if(lower.conjugated, own[j]), known);
          }
          if (seat.rank < rows) unknowns[step * (top + seat.rank)] = sum;
        }
        __syncthreads();
      }
    }
  }
  if (job.form.is_upper_unit()) swap(true);
  __syncthreads();
  for (int i = mover.rank; moves && i < n; i += Lanes) job.b[matrix](i, blockIdx.y) = moved_x[i];
}

template <class T>
void solve_vectors(const Queue& queue, const FactoredSystems<T>& systems) {
  constexpr Index most_bytes = 48 << 10;
  const auto n = static_cast<int>(systems.b.rows);
  const int lanes = lanes_for(std::min(n, 32));
  const Index bytes = entries_for_vector<T>(lanes, n) * sizeof(T);
  const int wanted = n <= 32 || systems.a.is_interleaved() ? 128 / lanes : 1;
  const auto groups = static_cast<int>(lesser(wanted, most_bytes / bytes));
  launch(queue,
         lanes == 8    ? vector_kernel<T, 8>
         : lanes == 16 ? vector_kernel<T, 16>
                       : vector_kernel<T, 32>,
         {.blocks = ceil_div(systems.b.count, groups),
          .threads = groups * lanes,
          .shared_bytes = static_cast<std::size_t>(groups * bytes),
          .layers = static_cast<int>(systems.b.cols)},
         systems);
}

}  // namespace lockstep::detail::gpu::cuda::batched
