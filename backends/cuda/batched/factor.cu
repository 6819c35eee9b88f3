// Each lane keeps one row in its registers. Rows do not move when they are swapped: a lane only
// notes where its own now belongs.

#include "cuda/batched/factor.hpp"

#include "cuda/shuffle.cuh"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"

namespace lockstep::detail::gpu::cuda::batched {
namespace {

using detail::batched::BatchLu;
using detail::batched::FlatSearch;

constexpr int factor_threads = 128;

/// The place and the lane of the best row, as place * Lanes + lane. Of equals, the first wins.
template <int Lanes, class Real>
__device__ __forceinline__ int best_of_group(Real size, int seat) {
  size = size == size ? size : static_cast<Real>(HUGE_VAL);
#pragma unroll
  for (int distance = Lanes / 2; distance > 0; distance /= 2) {
    const Real other_size = __shfl_xor_sync(whole_warp, size, distance);
    const int other_seat = __shfl_xor_sync(whole_warp, seat, distance);
    const bool yields = (other_size > size) | ((other_size == size) & (other_seat < seat));
    size = yields ? other_size : size;
    seat = yields ? other_seat : seat;
  }
  return seat;
}

template <class T, int Lanes>
__global__ void __launch_bounds__(factor_threads)
    factor_kernel(LOCKSTEP_KERNEL_ARGUMENT BatchLu<T> job) {
  const Index matrix = (Index{blockIdx.x} * factor_threads + threadIdx.x) / Lanes;
  const int lane = threadIdx.x % Lanes;
  const auto n = static_cast<int>(job.a.rows);
  const bool exists = matrix < job.a.count && lane < n;
  const Matrix<T> a = matrix_at(job.a, matrix);
  T row[Lanes];
#pragma unroll
  for (int c = 0; c < Lanes; ++c) row[c] = exists && c < n ? a(lane, c) : T(1);

  int place = lane;
  int own_pivot = 0;
  int fault = 0;
#pragma unroll
  for (int j = 0; j < Lanes; ++j) {
    if (j >= n) break;
    const bool competes = place >= j && place < n;
    const int best =
        best_of_group<Lanes>(competes ? lu::size_of(row[j]) : -1, place * Lanes + lane);
    const int holder = best % Lanes;
    own_pivot = lane == j ? best / Lanes : own_pivot;
    place = lane == holder ? j : place == j ? best / Lanes : place;

    const T pivot = from_lane<Lanes>(row[j], holder);
    fault = FlatSearch<T>::fault(fault, pivot, j);
    const T multiplier = lu::by_pivot(pivot)(row[j]);
    row[j] = place > j ? multiplier : row[j];
#pragma unroll
    for (int c = j + 1; c < Lanes; ++c) {
      const T factor = from_lane<Lanes>(row[c], holder);
      if (place > j) row[c] = lu::less_product(row[c], multiplier, factor);
    }
  }

  if (!exists) return;
#pragma unroll
  for (int c = 0; c < Lanes; ++c) {
    if (c < n) a(place, c) = row[c];
  }
  matrix_at(job.pivots, matrix)(lane, 0) = own_pivot + 1;
  if (lane == 0) *matrix_at(job.faults, matrix).data = fault;
}

}  // namespace

template <class T>
void factor_in_warps(const Queue& queue, const BatchLu<T>& job) {
  const bool is_half = job.a.rows <= 16;
  const Index threads = job.a.count * (is_half ? 16 : 32);
  launch(queue, is_half ? factor_kernel<T, 16> : factor_kernel<T, 32>,
         {ceil_div(threads, factor_threads), factor_threads}, job);
}

#define LOCKSTEP_INSTANTIATE(T) template void factor_in_warps(const Queue&, const BatchLu<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda::batched
