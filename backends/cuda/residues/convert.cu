// The passes to and from residues. Their arithmetic is shared with the CPU; these kernels lay it
// out so that warps read and write whole sectors.

#include <lockstep/dense/detail/residues/encode.hpp>
#include <lockstep/dense/detail/residues/rebuild.hpp>

#include "gpu/launch.hpp"
#include "kernels.hpp"

namespace lockstep::detail::gpu::cuda {
namespace {

using residues::Encoding;
using residues::Rebuilding;
using residues::Recipe;
using residues::Sums;
using residues::Word;

constexpr int convert_threads = 256;

/// A block encodes a few lines of one slab. Both operands' entries are put in the same order along
/// k, so any order will do: a thread's adjacent bytes are entries that lie `sharers` apart.
template <class T>
struct EncodeLayout {
  static constexpr int words = 2 / parts_of<T>;
  static constexpr int sharers = slab_side / (4 * words);  // of a line
  static constexpr int lines = convert_threads / sharers;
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
__global__ void __launch_bounds__(convert_threads, 2)
    encode_kernel(const __grid_constant__ Encoding<T> job) {
  using Layout = EncodeLayout<T>;
  const auto slabs = static_cast<unsigned>(job.planes.cols / slab_side);
  const auto groups = static_cast<unsigned>(job.planes.rows / Layout::lines);

  // Blocks and lanes follow the source's order. Across lines, a warp writes one sector of each.
  constexpr int per_sector = Layout::sharers / 4;
  const bool along = job.lines.strides.col <= job.lines.strides.row;
  const unsigned thread = threadIdx.x;
  const unsigned sharer = along ? thread % Layout::sharers
                                : thread % per_sector + thread / (convert_threads / 4) * per_sector;
  const unsigned line_in_block =
      along ? thread / Layout::sharers : thread / per_sector % Layout::lines;
  const Index line =
      Index{along ? blockIdx.x / slabs : blockIdx.x % groups} * Layout::lines + line_in_block;
  const Index k = Index{along ? blockIdx.x % slabs : blockIdx.x / groups} * slab_side;

  PlaneWriter<Layout::words> writer{
      job.planes.data + slab_offset(job.planes, line, k) +
          offset_in_slab(line % slab_side, sharer * 4 * Layout::words),
      job.planes.rows * job.planes.cols};
  residues::Encoder<T, Which, Layout::words>(job, line, k + sharer, Layout::sharers)(job.basis,
                                                                                     writer);
}

constexpr int words_per_band = band_rows / 4;
constexpr int columns_per_block = convert_threads / words_per_band;

/// Under Strassen, the blocks for the four quadrants are neighbours, and find their planes in
/// cache.
template <class T, int Limbs, int Quadrants>
__global__ void __launch_bounds__(convert_threads)
    rebuild_kernel(const __grid_constant__ Rebuilding<T> job) {
  const Recipe& recipe = job.recipes[blockIdx.x % Quadrants];
  const auto groups = static_cast<unsigned>(job.planes.cols / columns_per_block);
  const unsigned place = blockIdx.x / Quadrants;
  const Index top = Index{place / groups} * band_rows;
  const Index col = Index{place % groups} * columns_per_block + threadIdx.x / words_per_band;
  const int byte = threadIdx.x % words_per_band * 4;
  if (recipe.first_col + col >= job.cols) return;

  const Index offset = band_offset(job.planes, top, col) + byte;
  residues::Rebuilder<T, Limbs> entries;
  if constexpr (Quadrants == 1) {
    entries.template read<1>(job, recipe, offset);
  } else if (recipe.terms == 2) {
    entries.template read<2>(job, recipe, offset);
  } else {
    entries.template read<4>(job, recipe, offset);
  }
  entries.write(job, recipe.first_row + top + row_in_band(byte), band_row_step,
                recipe.first_col + col);
}

template <class T, int Limbs>
auto rebuild_kernel_for(const Rebuilding<T>& job) {
  return job.blocks == 1 ? rebuild_kernel<T, Limbs, 1> : rebuild_kernel<T, Limbs, 4>;
}

}  // namespace

template <class T>
void encode(const Queue& queue, const Encoding<T>& job) {
  const auto kernel = job.sums == Sums::none   ? encode_kernel<T, Sums::none>
                      : job.sums == Sums::of_a ? encode_kernel<T, Sums::of_a>
                                               : encode_kernel<T, Sums::of_b>;
  const Index blocks = job.planes.rows / EncodeLayout<T>::lines * (job.planes.cols / slab_side);
  launch(queue, kernel, {blocks, convert_threads}, job);
}

template <class T>
void rebuild(const Queue& queue, const Rebuilding<T>& job) {
  constexpr int usual_limbs = sizeof(RealOf<T>) == 4 ? 2 : 3;
  const auto kernel = job.basis.limbs <= usual_limbs
                          ? rebuild_kernel_for<T, usual_limbs>(job)
                          : rebuild_kernel_for<T, residues::most_limbs>(job);
  const Index blocks = job.planes.rows / band_rows * (job.planes.cols / columns_per_block);
  launch(queue, kernel, {blocks * job.blocks, convert_threads}, job);
}

#define LOCKSTEP_INSTANTIATE(T)                           \
  template void encode(const Queue&, const Encoding<T>&); \
  template void rebuild(const Queue&, const Rebuilding<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda
