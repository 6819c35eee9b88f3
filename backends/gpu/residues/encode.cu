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

template <class T, Sums Which>
__global__ void __launch_bounds__(encode_threads, 2)
    encode_kernel(LOCKSTEP_KERNEL_ARGUMENT Encoding<T> job) {
  using Layout = EncodeLayout<T>;
  const auto slabs = static_cast<unsigned>(job.planes.cols / slab_side);
  const auto groups = static_cast<unsigned>(job.planes.rows / Layout::lines);

  // Blocks and lanes follow the source's order. Across lines, a warp writes one sector of each.
  constexpr int per_sector = Layout::sharers / 4;
  const bool along = job.lines.strides.col <= job.lines.strides.row;
  const unsigned thread = threadIdx.x;
  const unsigned sharer = along ? thread % Layout::sharers
                                : thread % per_sector + thread / (encode_threads / 4) * per_sector;
  const unsigned line_in_block =
      along ? thread / Layout::sharers : thread / per_sector % Layout::lines;
  const Index line =
      Index{along ? blockIdx.x / slabs : blockIdx.x % groups} * Layout::lines + line_in_block;
  const Index k = Index{along ? blockIdx.x % slabs : blockIdx.x / groups} * slab_side;

  PlaneWriter<Layout::words> writer{
      job.planes.data + slab_offset(job.planes, line, k) +
          offset_in_slab(line % slab_side, sharer * 4 * Layout::words),
      job.planes.rows * job.planes.cols};
  const residues::Encoder<T, Which, Layout::words> entries(job, line, k + sharer, Layout::sharers);
  entries.write(job.basis, writer);
}

}  // namespace

template <class T>
void encode(const Queue& queue, const Encoding<T>& job) {
  const auto kernel = job.sums == Sums::none   ? encode_kernel<T, Sums::none>
                      : job.sums == Sums::of_a ? encode_kernel<T, Sums::of_a>
                                               : encode_kernel<T, Sums::of_b>;
  const Index blocks = job.planes.rows / EncodeLayout<T>::lines * (job.planes.cols / slab_side);
  launch(queue, kernel, {blocks, encode_threads}, job);
}

#define LOCKSTEP_INSTANTIATE(T) template void encode(const Queue&, const Encoding<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu
