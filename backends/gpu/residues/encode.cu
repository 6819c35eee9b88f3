// Lays the pass to residues out so that warps read and write whole sectors.

#include "common/residue_encode.hpp"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"
#include "gpu/residues/passes.hpp"

namespace lockstep::detail::gpu {
namespace {

using residues::Encoding;
using residues::Sums;
using residues::Word;

constexpr int encode_threads = 256;

/// A block encodes a few lines of one slab. Both operands' entries are put in the same order along
/// k, so any order will do: a thread's adjacent bytes are entries that lie `sharers` apart.
template <class T>
struct EncodeLayout {
  static constexpr int words = 2 / parts_of<T>;
  static constexpr int sharers = slab_side / (4 * words);  // of a line
  static constexpr int lines = encode_threads / sharers;
};

template <int Words>
struct PlaneWriter {
  struct alignas(4 * Words) Run {
    Word words[Words];
  };

  std::uint8_t* next;
  Index plane_bytes;

  __device__ __forceinline__ void operator()(const Word (&words)[Words]) {
    *reinterpret_cast<Run*>(next) = bit_cast<Run>(words);
    next += plane_bytes;
  }
};

template <class T>
LOCKSTEP_INLINE Index blocks_for(const Encoding<T>& job) {
  return job.planes.rows / EncodeLayout<T>::lines * (job.planes.cols / slab_side);
}

template <class Encoder, class T>
__device__ __forceinline__ void encode_block(const Encoding<T>& job, unsigned block) {
  using Layout = EncodeLayout<T>;
  const auto slabs = static_cast<unsigned>(job.planes.cols / slab_side);
  constexpr unsigned lines = Layout::lines;
  const unsigned groups = static_cast<unsigned>(job.planes.rows) / lines;

  // Blocks and lanes follow the source's order. Across lines, a warp writes one sector of each.
  constexpr int per_sector = Layout::sharers / 4;
  const bool along = job.lines.strides.col <= job.lines.strides.row;
  const unsigned thread = threadIdx.x;
  const unsigned sharer = along ? thread % Layout::sharers
                                : thread % per_sector + thread / (encode_threads / 4) * per_sector;
  const unsigned line_in_block = along ? thread / Layout::sharers : thread / per_sector % lines;
  const Index line = Index{along ? block / slabs : block % groups} * lines + line_in_block;
  const Index k = Index{along ? block % slabs : block / groups} * slab_side;

  PlaneWriter<Layout::words> writer{
      job.planes.data + slab_offset(job.planes, line, k) +
          offset_in_slab(line % slab_side, sharer * 4 * Layout::words),
      job.planes.rows * job.planes.cols};
  const Encoder entries(job, line, k + sharer, Layout::sharers);
  entries.write(job, writer);
  if constexpr (Encoder::steps > 0) {
    const unsigned nonzero_steps = entries.nonzero_steps();
#pragma unroll
    for (int step = 0; step < Encoder::steps; ++step) {
      if (__syncthreads_or(nonzero_steps >> step & 1) != 0 && thread == 0) {
        nonzero_marks(job.planes, step, line)[k / slab_side] = true;
      }
    }
  }
}

template <class T, Sums Which>
__global__ void __launch_bounds__(encode_threads, 2)
    encode_kernel(LOCKSTEP_KERNEL_ARGUMENT Encoding<T> job) {
  using Encoder = residues::Encoder<T, Which, EncodeLayout<T>::words>;
  if (Encoder::is_needed(*job.decision)) encode_block<Encoder>(job, blockIdx.x);
}

template <class T>
__global__ void __launch_bounds__(encode_threads)
    encode_sizes_kernel(LOCKSTEP_KERNEL_ARGUMENT Encoding<T> job) {
  using Encoder = residues::SizeEncoder<T, EncodeLayout<T>::words>;
  if (!Encoder::is_needed(*job.decision)) return;
  for (unsigned block = blockIdx.x; block < blocks_for(job); block += gridDim.x) {
    encode_block<Encoder>(job, block);
  }
}

}  // namespace

template <class T>
void encode_sizes(const Queue& queue, const Encoding<T>& job) {
  launch(queue, encode_sizes_kernel<T>, {lesser(blocks_for(job), most_idle_blocks), encode_threads},
         job);
}

template <class T>
void encode(const Queue& queue, const Encoding<T>& job) {
  const auto kernel = job.sums == Sums::none   ? encode_kernel<T, Sums::none>
                      : job.sums == Sums::of_a ? encode_kernel<T, Sums::of_a>
                                               : encode_kernel<T, Sums::of_b>;
  launch(queue, kernel, {blocks_for(job), encode_threads}, job);
}

#define LOCKSTEP_INSTANTIATE(T)                                 \
  template void encode_sizes(const Queue&, const Encoding<T>&); \
  template void encode(const Queue&, const Encoding<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu
