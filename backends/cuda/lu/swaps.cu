// A run of swaps is sequential, but it amounts to moves that are not: each row that it touches gets
// the content of one other. A block reads all that moves in a column, and then writes it.

#include <algorithm>
#include <bit>

#include "cuda/lu/kernels.hpp"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"

namespace lockstep::detail::gpu::cuda {
namespace {

constexpr int few_swaps = 256;  // which each block traces for itself
constexpr int few_threads = 2 * few_swaps;
constexpr int many_threads = 1024;

struct alignas(8) Move {
  int to;
  int from;  ///< the same if there is nothing to do
};

template <class T>
struct SwapJob {
  lu::Swaps<T> swaps;
  int slots;  ///< a power of two, with room for two moves for each swap
  Move* moves;
};

/// Follows one row back through the swaps. All threads of the block must call it.
template <int MostSwaps, class T>
__device__ Move trace(const SwapJob<T>& job, int slot) {
  __shared__ int partners[MostSwaps];
  const lu::Swaps<T>& swaps = job.swaps;
  const auto turns = static_cast<int>(swaps.end - swaps.begin);
  for (int turn = threadIdx.x; turn < turns; turn += blockDim.x) {
    partners[turn] = swaps.pivots[swaps.row(turn)] - 1;
  }
  __syncthreads();
  if (slot >= 2 * turns) return {};
  const int to = slot < turns ? static_cast<int>(swaps.begin) + slot : partners[slot - turns];
  if (slot >= turns && to >= swaps.begin && to < swaps.end) return {};

  int from = to;
  auto row = static_cast<int>(swaps.row(turns - 1));
  const int step = swaps.backwards ? 1 : -1;
#pragma unroll 8
  for (int turn = turns - 1; turn >= 0; --turn, row += step) {
    const int partner = partners[turn];
    from = from == row ? partner : from == partner ? row : from;
  }
  return {to, from};
}

template <class T>
__global__ void __launch_bounds__(few_threads)
    few_swaps_kernel(LOCKSTEP_KERNEL_ARGUMENT SwapJob<T> job) {
  constexpr int in_flight = 4;
  const lu::Swaps<T>& swaps = job.swaps;
  const auto [to, from] = trace<few_swaps>(job, threadIdx.x % job.slots);
  const int abreast = few_threads / job.slots;
  const Index stride = Index{gridDim.x} * abreast;
  for (Index first = blockIdx.x * abreast; first < swaps.count(); first += in_flight * stride) {
    const Index own = first + threadIdx.x / job.slots;
    T values[in_flight];
#pragma unroll
    for (int v = 0; v < in_flight; ++v) {
      const Index task = own + v * stride;
      if (to != from && task < swaps.count()) values[v] = swaps.a(from, swaps.column(task));
    }
    __syncthreads();
#pragma unroll
    for (int v = 0; v < in_flight; ++v) {
      const Index task = own + v * stride;
      if (to != from && task < swaps.count()) swaps.a(to, swaps.column(task)) = values[v];
    }
  }
}

template <class T>
__global__ void trace_kernel(LOCKSTEP_KERNEL_ARGUMENT SwapJob<T> job) {
  const int slot = blockIdx.x * blockDim.x + threadIdx.x;
  job.moves[slot] = trace<swaps_at_once>(job, slot);
}

/// With thousands of moves in a column, most of each sector that is fetched gets used.
template <class T>
__global__ void __launch_bounds__(many_threads)
    many_swaps_kernel(LOCKSTEP_KERNEL_ARGUMENT SwapJob<T> job) {
  constexpr int each = 2 * swaps_at_once / many_threads;
  const lu::Swaps<T>& swaps = job.swaps;
  Move moves[each];
#pragma unroll
  for (int v = 0; v < each; ++v) {
    const int slot = v * many_threads + threadIdx.x;
    moves[v] = slot < job.slots ? job.moves[slot] : Move{};
  }
  for (Index task = blockIdx.x; task < swaps.count(); task += gridDim.x) {
    const Matrix<T> column = swaps.a.columns(swaps.column(task), 1);
    T values[each];
#pragma unroll
    for (int v = 0; v < each; ++v) {
      if (moves[v].to != moves[v].from) values[v] = column(moves[v].from, 0);
    }
    __syncthreads();
#pragma unroll
    for (int v = 0; v < each; ++v) {
      if (moves[v].to != moves[v].from) column(moves[v].to, 0) = values[v];
    }
  }
}

template <class T>
void swap_at_once(const Queue& queue, const lu::Swaps<T>& swaps, int multiprocessors,
                  std::byte* moves) {
  const auto turns = static_cast<unsigned>(swaps.end - swaps.begin);
  const SwapJob<T> job{swaps, static_cast<int>(std::bit_ceil(2 * turns)),
                       reinterpret_cast<Move*>(moves)};
  if (turns <= few_swaps) {
    const Index blocks = ceil_div(swaps.count(), few_threads / job.slots);
    launch(queue, few_swaps_kernel<T>, {lesser(blocks, 2 * multiprocessors), few_threads}, job);
  } else {
    constexpr int trace_threads = 128;
    launch(queue, trace_kernel<T>, {job.slots / trace_threads, trace_threads}, job);
    launch(queue, many_swaps_kernel<T>, {lesser(swaps.count(), 2 * multiprocessors), many_threads},
           job);
  }
}

}  // namespace

template <class T>
void swap_rows(const Queue& queue, const lu::Swaps<T>& swaps, int multiprocessors,
               std::byte* moves) {
  const Index turns = swaps.end - swaps.begin;
  for (Index turn = 0; turn < turns; turn += swaps_at_once) {
    const Index count = lesser(swaps_at_once, turns - turn);
    lu::Swaps<T> part = swaps;
    part.begin = std::min(swaps.row(turn), swaps.row(turn + count - 1));
    part.end = part.begin + count;
    swap_at_once(queue, part, multiprocessors, moves);
  }
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void swap_rows(const Queue&, const lu::Swaps<T>&, int, std::byte*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda
