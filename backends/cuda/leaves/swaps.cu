// A run of swaps is sequential, but it amounts to moves that are not: each row that it touches gets
// the content of one other. A block reads all that moves in a column, and then writes it.

#include <algorithm>
#include <bit>

#include "cuda/leaves/kernels.hpp"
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
  int slots;  ///< a power of two: half for moves to the swaps' own rows, and half to their partners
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
  const int own = slot % (job.slots / 2);
  if (own >= turns) return {};
  const int to = slot == own ? static_cast<int>(swaps.begin) + own : partners[own];
  if (slot != own && to >= swaps.begin && to < swaps.end) return {};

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
  job.moves[slot] = trace<swaps_at_once<T>>(job, slot);
}

/// With thousands of moves in a column, most of each sector that is fetched gets used.
template <class T, bool IsDense>
__global__ void __launch_bounds__(many_threads)
    many_swaps_kernel(LOCKSTEP_KERNEL_ARGUMENT SwapJob<T> job) {
  constexpr int each = swaps_at_once<T> / many_threads;
  const lu::Swaps<T>& swaps = job.swaps;
  const auto turns = static_cast<int>(swaps.end - swaps.begin);
  const auto turn_at = [](int v) { return v * many_threads + static_cast<int>(threadIdx.x); };
  int sources[each];  // of the swaps' own rows
  Move outward[each];
#pragma unroll
  for (int v = 0; v < each; ++v) {
    sources[v] = turn_at(v) < turns ? job.moves[turn_at(v)].from : 0;
    outward[v] = turn_at(v) < turns ? job.moves[job.slots / 2 + turn_at(v)] : Move{};
  }
  for (Index task = blockIdx.x; task < swaps.count(); task += gridDim.x) {
    T* const column = &swaps.a(0, swaps.column(task));
    const Index step = IsDense ? 1 : swaps.a.strides.row;
    T values[2][each];
#pragma unroll
    for (int v = 0; v < each; ++v) {
      if (turn_at(v) < turns) values[0][v] = column[sources[v] * step];
      if (outward[v].to != outward[v].from) values[1][v] = column[outward[v].from * step];
    }
    __syncthreads();
#pragma unroll
    for (int v = 0; v < each; ++v) {
      if (turn_at(v) < turns) column[(swaps.begin + turn_at(v)) * step] = values[0][v];
      if (outward[v].to != outward[v].from) column[outward[v].to * step] = values[1][v];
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
    launch(queue,
           swaps.a.strides.row == 1 ? many_swaps_kernel<T, true> : many_swaps_kernel<T, false>,
           {lesser(swaps.count(), 2 * multiprocessors), many_threads}, job);
  }
}

}  // namespace

template <class T>
void swap_rows(const Queue& queue, const lu::Swaps<T>& swaps, int multiprocessors,
               std::byte* moves) {
  const Index turns = swaps.end - swaps.begin;
  for (Index turn = 0; turn < turns; turn += swaps_at_once<T>) {
    const Index count = lesser(swaps_at_once<T>, turns - turn);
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
