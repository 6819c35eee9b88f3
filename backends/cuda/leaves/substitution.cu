// Forward substitution: a small triangle with many right-hand sides, or a large one with a few.

#include "cuda/leaves/diagonal_tile.cuh"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::detail::gpu::cuda {
namespace {

constexpr int lanes_per_side = 8;  // fewer would waste sectors, and more would shuffle more
constexpr int sides_per_block = solve_threads / lanes_per_side;

template <class T>
__global__ void __launch_bounds__(solve_threads)
    tile_kernel(LOCKSTEP_KERNEL_ARGUMENT lu::Substitution<T> job) {
  constexpr int each = tile_order<T> / lanes_per_side;
  __shared__ DiagonalTile<T> tile;
  const Matrix<T>& b = job.b;
  const auto order = static_cast<int>(b.rows);
  const int lane = threadIdx.x % lanes_per_side;
  const Index col = Index{blockIdx.x} * sides_per_block + threadIdx.x / lanes_per_side;
  const auto exists = [&](int at) { return at * lanes_per_side + lane < order && col < b.cols; };

  T x[each];
#pragma unroll
  for (int at = 0; at < each; ++at) x[at] = exists(at) ? b(at * lanes_per_side + lane, col) : T(1);
  const bool has_inverses = tile.load(job.lower, 0, order);
  tile.template solve<lanes_per_side>(x, order, has_inverses);
#pragma unroll
  for (int at = 0; at < each; ++at) {
    if (exists(at)) b(at * lanes_per_side + lane, col) = x[at];
  }
}

constexpr int adjacent_blocks = 3;  // on a multiprocessor

template <class T>
__global__ void __launch_bounds__(solve_threads, adjacent_blocks)
    adjacent_kernel(LOCKSTEP_KERNEL_ARGUMENT lu::Substitution<T> job) {
  __shared__ DiagonalTile<T> tile;
  const auto order = static_cast<int>(job.b.rows);
  const bool has_inverses = tile.load(job.lower, 0, order);
  const Index step = Index{gridDim.x} * solve_threads;
  for (Index col = blockIdx.x * solve_threads + threadIdx.x; col < job.b.cols; col += step) {
    has_inverses ? tile.solve_alone(&job.b(0, col), job.b.strides.row, order) : job(col);
  }
}

/// The unknowns of one band of rows, as 32-bit words.
template <class T>
union Band {
  static constexpr int words = tile_order<T> * sizeof(T) / 4;

  T unknowns[tile_order<T>];
  unsigned parts[words];
};

/// A word of a band, which is zero until it is sent. It tells that by itself, so needs no fence.
using Letter = unsigned long long;
constexpr Letter sent = Letter{1} << 32;

template <class T>
struct VectorJob {
  lu::Substitution<T> substitution;
  unsigned* bands_begun;  ///< for each right-hand side
  Letter* letters;
};

/// A block takes a band of rows, and applies the bands above as their unknowns appear. Bands are
/// handed out in the order in which blocks start, so none waits for one that is not yet running.
template <class T>
__global__ void __launch_bounds__(solve_threads)
    vector_kernel(LOCKSTEP_KERNEL_ARGUMENT VectorJob<T> job) {
  constexpr int side = tile_order<T>;
  constexpr int groups = solve_threads / side;
  constexpr int each = side / groups;
  constexpr int words = Band<T>::words;
  __shared__ DiagonalTile<T> tile;
  __shared__ T sums[groups][side];
  __shared__ Band<T> known[2];
  __shared__ int band;
  const lu::Triangle<T>& lower = job.substitution.lower;
  const Matrix<T> x = job.substitution.b.columns(blockIdx.y, 1);
  volatile Letter* const letters = job.letters + blockIdx.y * gridDim.x * words + threadIdx.x;

  if (threadIdx.x == 0) band = static_cast<int>(atomicAdd(job.bands_begun + blockIdx.y, 1));
  __syncthreads();
  const Index first = Index{band} * side;
  const auto order = static_cast<int>(lesser(side, x.rows - first));
  const bool has_inverses = tile.load(lower, first, order);

  const int group = threadIdx.x / side;
  const Index row = first + min(static_cast<int>(threadIdx.x % side), order - 1);
  T sum = group == 0 ? x(row, 0) : T(0);
  for (int above = 0; above < band; ++above) {
    T entries[each];
#pragma unroll
    for (int c = 0; c < each; ++c) entries[c] = lower(row, above * side + group * each + c);
    Band<T>& theirs = known[above % 2];
    if (threadIdx.x < words) {
      Letter letter = letters[above * words];
      for (; letter == 0; letter = letters[above * words]) {
        // Those that have time leave the memory to the next in line.
        if (band - above > 2) __nanosleep(100 * min(band - above, 32));
      }
      theirs.parts[threadIdx.x] = static_cast<unsigned>(letter);
    }
    __syncthreads();
#pragma unroll
    for (int c = 0; c < each; ++c)
      sum = lu::less_product(sum, entries[c], theirs.unknowns[group * each + c]);
  }
  sums[group][threadIdx.x % side] = sum;
  __syncthreads();

  if (threadIdx.x < 32) {
    T own[side / 32];
#pragma unroll
    for (int at = 0; at < side / 32; ++at) {
      own[at] = sums[0][32 * at + threadIdx.x];
#pragma unroll
      for (int g = 1; g < groups; ++g) own[at] = own[at] + sums[g][32 * at + threadIdx.x];
    }
    tile.template solve<32>(own, order, has_inverses);
#pragma unroll
    for (int at = 0; at < side / 32; ++at) known[0].unknowns[32 * at + threadIdx.x] = own[at];
  }
  __syncthreads();
  if (threadIdx.x < words) letters[band * words] = sent | known[0].parts[threadIdx.x];
  if (threadIdx.x < order) x(first + threadIdx.x, 0) = known[0].unknowns[threadIdx.x];
}

}  // namespace

template <class T>
void solve_tile(const Queue& queue, const lu::Substitution<T>& substitution) {
  launch(queue, tile_kernel<T>, {ceil_div(substitution.b.cols, sides_per_block), solve_threads},
         substitution);
}

template <class T>
void solve_adjacent(const Queue& queue, const lu::Substitution<T>& substitution,
                    int multiprocessors) {
  const Index blocks =
      lesser(ceil_div(substitution.b.cols, solve_threads), adjacent_blocks * multiprocessors);
  launch(queue, adjacent_kernel<T>, {blocks, solve_threads}, substitution);
}

template <class T>
void solve_vectors(const Queue& queue, const lu::Substitution<T>& substitution,
                   std::byte* scratch) {
  const Index bands = ceil_div(substitution.b.rows, tile_order<T>);
  const auto sides = static_cast<int>(substitution.b.cols);
  fill(queue, scratch, counter_bytes + sides * bands * Band<T>::words * sizeof(Letter),
       std::byte{0});
  launch(queue, vector_kernel<T>, {.blocks = bands, .threads = solve_threads, .layers = sides},
         {substitution, reinterpret_cast<unsigned*>(scratch),
          reinterpret_cast<Letter*>(scratch + counter_bytes)});
}

#define LOCKSTEP_INSTANTIATE(T)                                                \
  template void solve_tile(const Queue&, const lu::Substitution<T>&);          \
  template void solve_adjacent(const Queue&, const lu::Substitution<T>&, int); \
  template void solve_vectors(const Queue&, const lu::Substitution<T>&, std::byte*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda
