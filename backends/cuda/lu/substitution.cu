// Forward substitution. A warp holds a right-hand side across its lanes, and passes each unknown
// round as soon as it is known.

#include "cuda/lu/kernels.hpp"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::detail::gpu::cuda {
namespace {

constexpr int solve_threads = 256;

template <class T>
__device__ __forceinline__ T from_lane(T value, int lane) {
  if constexpr (is_complex<T>) {
    return T(from_lane(value.re, lane), from_lane(value.im, lane));
  } else {
    return __shfl_sync(~0U, value, lane);
  }
}

/// A diagonal block of the triangle, in shared memory.
template <class T>
struct DiagonalTile {
  static constexpr int side = tile_order<T>;
  static constexpr int per_lane = side / 32;

  T columns[side][side];

  /// The block must meet before it solves.
  __device__ void load(const lu::Triangle<T>& lower, Index first, int order) {
    const int i = threadIdx.x % side;
    const int last = lower.has_unit_diagonal ? i - 1 : i;
#pragma unroll
    for (int turn = 0; turn < side * side / solve_threads; ++turn) {
      const int j = turn * (solve_threads / side) + threadIdx.x / side;
      columns[j][i] = i < order && j <= last ? lower(first + i, first + j) : T(0);
    }
  }

  /// Lane l holds rows l and l + 32 of each right-hand side.
  template <int Sides>
  __device__ __forceinline__ void solve(T (&x)[Sides][per_lane], int order, bool divides) const {
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int half = 0; half < per_lane; ++half) {
#pragma unroll 2
      for (int owner = 0; owner < min(32, order - 32 * half); ++owner) {
        const T* const column = columns[32 * half + owner];
#pragma unroll
        for (int side_index = 0; side_index < Sides; ++side_index) {
          T(&own)[per_lane] = x[side_index];
          T known = from_lane(own[half], owner);
          if (divides) {
            known = lu::Divisor<T>(column[32 * half + owner])(known);
            if (lane == owner) own[half] = known;
          }
          if (lane > owner)
            own[half] = lu::less_product(own[half], column[32 * half + lane], known);
          if (half + 1 < per_lane) {
            own[per_lane - 1] =
                lu::less_product(own[per_lane - 1], column[side - 32 + lane], known);
          }
        }
      }
    }
  }
};

constexpr int sides_per_warp = 4;
constexpr int sides_per_block = sides_per_warp * solve_threads / 32;

template <class T, bool Divides>
__global__ void __launch_bounds__(solve_threads)
    tile_kernel(LOCKSTEP_KERNEL_ARGUMENT lu::Substitution<T> job) {
  using Tile = DiagonalTile<T>;
  __shared__ Tile tile;
  const Matrix<T>& b = job.b;
  const auto order = static_cast<int>(b.rows);
  tile.load(job.lower, 0, order);
  __syncthreads();

  for (Index first = blockIdx.x * sides_per_block + threadIdx.x / 32 * sides_per_warp;
       first < b.cols; first += Index{gridDim.x} * sides_per_block) {
    T x[sides_per_warp][Tile::per_lane];
    const auto for_each_entry = [&](const auto& visit) {
#pragma unroll
      for (int j = 0; j < sides_per_warp; ++j) {
#pragma unroll
        for (int half = 0; half < Tile::per_lane; ++half) {
          const int i = 32 * half + threadIdx.x % 32;
          visit(x[j][half], i < order && first + j < b.cols, b.strides.offset(i, first + j));
        }
      }
    };
    for_each_entry([&](T& value, bool exists, Index at) { value = exists ? b.data[at] : T(1); });
    tile.solve(x, order, Divides);
    for_each_entry([&](const T& value, bool exists, Index at) {
      if (exists) b.data[at] = value;
    });
  }
}

struct Counters {
  int begun;
  int solved;
};

template <class T>
struct VectorJob {
  lu::Substitution<T> substitution;
  Counters* counters;  ///< for each right-hand side
};

/// A block takes a band of rows, and applies the bands above as their unknowns appear. Bands are
/// handed out in the order in which blocks start, so none waits for one that is not yet running.
template <class T>
__global__ void __launch_bounds__(solve_threads)
    vector_kernel(LOCKSTEP_KERNEL_ARGUMENT VectorJob<T> job) {
  using Tile = DiagonalTile<T>;
  constexpr int side = Tile::side;
  constexpr int groups = solve_threads / side;
  constexpr int each = side / groups;
  __shared__ Tile tile;
  __shared__ T sums[groups][side];
  __shared__ int band;
  const lu::Triangle<T>& lower = job.substitution.lower;
  const Matrix<T> x = job.substitution.b.columns(blockIdx.y, 1);
  Counters& counters = job.counters[blockIdx.y];
  volatile int& solved = counters.solved;

  if (threadIdx.x == 0) band = atomicAdd(&counters.begun, 1);
  __syncthreads();
  const Index first = Index{band} * side;
  const auto order = static_cast<int>(lesser(side, x.rows - first));
  tile.load(lower, first, order);

  const int group = threadIdx.x / side;
  const Index row = first + min(static_cast<int>(threadIdx.x % side), order - 1);
  T sum = group == 0 ? x(row, 0) : T(0);
  for (int above = 0, seen = 0; above < band; ++above) {
    const Index col = Index{above} * side + group * each;
    T entries[each];
#pragma unroll
    for (int c = 0; c < each; ++c) entries[c] = lower(row, col + c);
    if (threadIdx.x == 0 && seen <= above) {
      while (seen <= above) seen = solved;
      __threadfence();
    }
    __syncthreads();
#pragma unroll
    for (int c = 0; c < each; ++c) sum = lu::less_product(sum, entries[c], x(col + c, 0));
  }
  sums[group][threadIdx.x % side] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;

  T unknowns[1][Tile::per_lane];
#pragma unroll
  for (int half = 0; half < Tile::per_lane; ++half) {
    unknowns[0][half] = T(0);
#pragma unroll
    for (int g = 0; g < groups; ++g)
      unknowns[0][half] = unknowns[0][half] + sums[g][32 * half + threadIdx.x];
  }
  tile.solve(unknowns, order, !lower.has_unit_diagonal);
#pragma unroll
  for (int half = 0; half < Tile::per_lane; ++half) {
    if (const int i = 32 * half + threadIdx.x; i < order) x(first + i, 0) = unknowns[0][half];
  }
  __threadfence();
  __syncwarp();
  if (threadIdx.x == 0) solved = band + 1;
}

}  // namespace

template <class T>
void solve_tile(const Queue& queue, const lu::Substitution<T>& substitution, int multiprocessors) {
  const Index blocks = lesser(ceil_div(substitution.b.cols, sides_per_block), 4 * multiprocessors);
  launch(queue, substitution.lower.has_unit_diagonal ? tile_kernel<T, false> : tile_kernel<T, true>,
         {blocks, solve_threads}, substitution);
}

template <class T>
void solve_vectors(const Queue& queue, const lu::Substitution<T>& substitution,
                   std::byte* counters) {
  fill(queue, counters, counter_bytes, std::byte{0});
  launch(queue, vector_kernel<T>,
         {.blocks = ceil_div(substitution.b.rows, tile_order<T>),
          .threads = solve_threads,
          .layers = static_cast<int>(substitution.b.cols)},
         {substitution, reinterpret_cast<Counters*>(counters)});
}

#define LOCKSTEP_INSTANTIATE(T)                                            \
  template void solve_tile(const Queue&, const lu::Substitution<T>&, int); \
  template void solve_vectors(const Queue&, const lu::Substitution<T>&, std::byte*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda
