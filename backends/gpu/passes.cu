// The kernels that make one pass over memory.

#include <algorithm>
#include <bit>

#include "device.cuh"
#include "kernels.hpp"
#include "launch.hpp"

namespace lockstep::detail::gpu {
namespace {

constexpr int pass_threads = 256;

Grid grid_for(Index threads) { return {ceil_div(threads, pass_threads), pass_threads}; }

__device__ Index thread_number() { return Index{blockIdx.x} * pass_threads + threadIdx.x; }

template <class T>
__global__ void __launch_bounds__(pass_threads)
    update_kernel(LOCKSTEP_KERNEL_ARGUMENT Update<T> update) {
  const Index entry = thread_number();
  if (entry < update.rows * update.cols) update(entry % update.rows, entry / update.rows);
}

template <class T>
__global__ void __launch_bounds__(pass_threads)
    quadrant_sums_kernel(LOCKSTEP_KERNEL_ARGUMENT QuadrantSums<T> sums) {
  const Index entry = thread_number();
  if (entry >= sums.rows * sums.cols) return;
  const Index offset = sums.source.strides.offset(entry % sums.rows, entry / sums.rows);
  T inputs[4];
#pragma unroll
  for (int q = 0; q < 4; ++q) inputs[q] = sums.source.at(offset + sums.offsets[q]);
  // An index into the array would move it out of the registers.
  const auto input = [&](int q) {
    return q == 0 ? inputs[0] : q == 1 ? inputs[1] : q == 2 ? inputs[2] : inputs[3];
  };
#pragma unroll
  for (int o = 0; o < sums.max_outputs; ++o) {
    if (o == sums.count) break;
    const auto [data, first, second, sign] = sums.outputs[o];
    data[entry] = sign == 0  ? input(first)
                  : sign > 0 ? input(first) + input(second)
                             : input(first) - input(second);
  }
}

template <class T>
struct Addition {
  Parts<T> parts;
  int entries_per_block;  ///< a power of two; the threads of one entry share out its parts
};

template <class T>
__global__ void __launch_bounds__(pass_threads)
    add_up_kernel(LOCKSTEP_KERNEL_ARGUMENT Addition<T> addition) {
  __shared__ T sums[pass_threads];
  const auto& [parts, width] = addition;
  const Index entries = parts.rows * parts.cols;
  const Index entry = Index{blockIdx.x} * width + threadIdx.x % width;
  await_previous_kernel();
  const bool is_wanted = entry < entries &&
                         parts.only.holds(entry % parts.rows, entry / parts.rows) &&
                         parts.c.diagonals.holds(entry % parts.rows, entry / parts.rows);
  T sum(0);
  if (is_wanted) {
#pragma unroll 8
    for (int part = threadIdx.x / width; part < parts.count; part += pass_threads / width) {
      sum = sum + parts.data[part * entries + entry];
    }
  }
  const auto thread = static_cast<int>(threadIdx.x);
  for (int half = pass_threads / 2; half >= width; half /= 2) {
    if (thread >= half && thread < 2 * half) sums[thread] = sum;
    __syncthreads();
    if (thread < half) sum = sum + sums[thread + half];
  }
  if (thread < width && is_wanted) parts.c.write(entry % parts.rows, entry / parts.rows, sum);
}

}  // namespace

template <class T>
void update(const Queue& queue, const Update<T>& update) {
  launch(queue, update_kernel<T>, grid_for(update.rows * update.cols), update);
}

template <class T>
void sum_quadrants(const Queue& queue, const QuadrantSums<T>& sums) {
  launch(queue, quadrant_sums_kernel<T>, grid_for(sums.rows * sums.cols), sums);
}

template <class T>
void add_up(const Queue& queue, const Parts<T>& parts, bool overlaps_previous) {
  constexpr int parts_per_thread = 8;
  const auto sharers = static_cast<int>(std::bit_ceil(
      static_cast<unsigned>(std::clamp(parts.count / parts_per_thread, 1, pass_threads / 2))));
  Grid grid = grid_for(parts.rows * parts.cols * sharers);
  grid.overlaps_previous = overlaps_previous;
  launch(queue, add_up_kernel<T>, grid, {parts, pass_threads / sharers});
}

#define LOCKSTEP_INSTANTIATE(T)                                      \
  template void update(const Queue&, const Update<T>&);              \
  template void sum_quadrants(const Queue&, const QuadrantSums<T>&); \
  template void add_up(const Queue&, const Parts<T>&, bool);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu
