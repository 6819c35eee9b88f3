#pragma once

// What the solvers' kernels share. A group of threads has a matrix in shared memory, and each
// thread a row of it in registers. Every step shifts the rows to the left, so the column that is
// being eliminated is always in the first register, and the loop over the steps need not be
// unrolled.

#include <lockstep/dense/detail/contract/batch_solvers.hpp>
#include <lockstep/dense/detail/contract/lu/division.hpp>

#include "cuda/shuffle.cuh"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"

namespace lockstep::detail::gpu::cuda::batched {

using detail::batched::Panel;
using detail::batched::Stored;

/// A row must leave room for the rest among the 128 registers of a block of 512 threads.
template <class T>
inline constexpr int panel_width = sizeof(T) == 16 ? 16 : 32;
inline constexpr int most_panel_rows = 512;

template <class T>
__device__ __forceinline__ T* shared_memory() {
  extern __shared__ __align__(16) unsigned char lockstep_shared[];
  return reinterpret_cast<T*>(lockstep_shared);
}

/// A thread's place among the groups of its block.
struct Seat {
  int group;
  int rank;
};

/// A part of a warp, or with 0 lanes a whole block.
template <int Lanes>
struct Group {
  __device__ static int size() { return Lanes > 0 ? Lanes : blockDim.x; }
  __device__ static int count() { return Lanes > 0 ? blockDim.x / size() : 1; }
  __device__ static Seat seat() {
    const int thread = threadIdx.x;
    return Lanes > 0 ? Seat{thread / size(), thread % size()} : Seat{0, thread};
  }
  /// For copies, in which neighbouring threads should touch neighbouring addresses.
  __device__ static Seat seat_for(bool is_interleaved) {
    const int thread = threadIdx.x;
    return is_interleaved ? Seat{thread % count(), thread / count()} : seat();
  }
  __device__ static void sync() { Lanes > 0 ? __syncwarp() : __syncthreads(); }

  /// This thread's share of visit(i, j, entry).
  template <class T, class Visit>
  __device__ __forceinline__ static void for_each_entry(int rank, const Matrix<T>& a,
                                                        const Visit& visit) {
    constexpr int strip = Lanes > 0 ? Lanes : 32;
    const int strips = size() / strip;
    const auto walk = [&](const Matrix<T>& by_rows, const auto& visit_in_order) {
#pragma unroll 1
      for (int j = rank % strip; j < by_rows.cols; j += strip) {
        T* entry = &by_rows(rank / strip, j);
#pragma unroll 4
        for (int i = rank / strip; i < static_cast<int>(by_rows.rows); i += strips) {
          visit_in_order(i, j, *entry);
          entry += strips * by_rows.strides.row;
        }
      }
    };
    if (::llabs(a.strides.col) < ::llabs(a.strides.row)) {
      walk(a, visit);
    } else {
      walk(a.transposed(), [&](int j, int i, T& entry) { visit(i, j, entry); });
    }
  }
};

template <class T>
__device__ __forceinline__ void start_copy(T* shared, const T& global, bool wanted = true) {
#pragma unroll
  for (int part = 0; part < parts_of<T>; ++part) {
    copy_async_if<sizeof(RealOf<T>)>(wanted, reinterpret_cast<RealOf<T>*>(shared) + part,
                                     reinterpret_cast<const RealOf<T>*>(&global) + part);
  }
}

/// For the whole block.
__device__ __forceinline__ void finish_copies() {
  commit_copies();
  await_copies<0>();
  __syncthreads();
}

/// The entries that are moved together, by loads of 16 bytes.
template <class T>
struct alignas(16) Chunk {
  static constexpr int size = sizeof(T) == 16 ? 2 : 4;
  T entries[size];
};

/// Of lines in shared memory with room for whole chunks. It is an odd number of 16 bytes, so that
/// threads with a line each use different banks.
template <class T>
__host__ __device__ constexpr int pitch_for(int entries) {
  constexpr int run = 16 / sizeof(T);
  return ((entries + Chunk<T>::size - 1 + run - 1) / run | 1) * run;
}

/// Only the first `count` entries of a row matter, and each call may touch the rest of their chunk.
template <class T, int Width>
struct Row {
  T entries[Width] = {};

  __device__ __forceinline__ void load(const T* line, int count) {
    for_each_chunk(count, [&](int first) {
      const Chunk<T> chunk = *reinterpret_cast<const Chunk<T>*>(line + first);
#pragma unroll
      for (int e = 0; e < Chunk<T>::size; ++e) entries[first + e] = chunk.entries[e];
    });
  }

  __device__ __forceinline__ void store(T* line, int count) const {
    for_each_chunk(count, [&](int first) {
      Chunk<T> chunk;
#pragma unroll
      for (int e = 0; e < Chunk<T>::size; ++e) chunk.entries[e] = entries[first + e];
      *reinterpret_cast<Chunk<T>*>(line + first) = chunk;
    });
  }

  /// Subtracts a multiple of the line, and drops the first entry.
  __device__ __forceinline__ void eliminate(T multiplier, const T* line, int count) {
    for_each_chunk(count, [&](int first) {
      const Chunk<T> chunk = *reinterpret_cast<const Chunk<T>*>(line + first);
#pragma unroll
      for (int e = first == 0 ? 1 : 0; e < Chunk<T>::size; ++e) {
        entries[first + e - 1] = lu::less_product(entries[first + e], multiplier, chunk.entries[e]);
      }
    });
  }

 private:
  template <class Visit>
  __device__ __forceinline__ static void for_each_chunk(int count, const Visit& visit) {
#pragma unroll
    for (int first = 0; first < Width; first += Chunk<T>::size) {
      if (first >= count) break;
      visit(first);
    }
  }
};

/// A later panel keeps the status of an earlier one. `column` counts from 1 in the panel, or is 0.
template <class T>
__device__ __forceinline__ void report(const Panel<T>& panel, Index matrix, int column) {
  int& status = *panel.status[matrix].data;
  if (panel.first == 0 || (column > 0 && status == 0))
    status = column > 0 ? panel.first + column : 0;
}

/// Of the group for so many rows.
inline int lanes_for(Index rows) { return rows <= 8 ? 8 : rows <= 16 ? 16 : rows <= 32 ? 32 : 0; }

/// Launches a kernel whose groups have `lanes` threads, or a block with a thread for each row.
template <class T>
void launch_panels(const Queue& queue, void (*kernel)(Panel<T>), int lanes, const Panel<T>& panel,
                   std::size_t bytes_of_group) {
  const int groups = lanes > 0 ? 128 / lanes : 1;
  const auto threads = static_cast<int>(lanes > 0 ? 128 : round_up(panel.a.rows, 32));
  launch(queue, kernel, {ceil_div(panel.a.count, groups), threads, groups * bytes_of_group}, panel);
}

}  // namespace lockstep::detail::gpu::cuda::batched
