// Lays the pass from residues out so that warps read and write whole sectors.

#include "common/residue_rebuild.hpp"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"
#include "gpu/residues/passes.hpp"

namespace lockstep::detail::gpu {
namespace {

using residues::Rebuilding;
using residues::Recipe;

constexpr int rebuild_threads = 256;
constexpr int words_per_band = band_rows / 4;
constexpr int columns_per_block = rebuild_threads / words_per_band;

template <class T, int Limbs, int Quadrants>
__device__ __forceinline__ void rebuild_word(const Rebuilding<T>& job, const Recipe& recipe,
                                             int moduli, Index offset, Index row, Index col) {
  residues::Rebuilder<T, Limbs> entries(job, moduli);
  if constexpr (Quadrants == 1) {
    entries.template read<1>(recipe, offset);
  } else if (recipe.terms == 2) {
    entries.template read<2>(recipe, offset);
  } else {
    entries.template read<4>(recipe, offset);
  }
  entries.write(row, band_row_step, col);
}

/// Under Strassen, the four quadrants' blocks are neighbours, and find their planes in the cache.
template <class T, int Quadrants>
__global__ void __launch_bounds__(rebuild_threads, is_complex<T> ? 2 : 4)
    rebuild_kernel(LOCKSTEP_KERNEL_ARGUMENT Rebuilding<T> job) {
  const int moduli = job.decision->moduli;
  const Recipe& recipe = job.recipes[blockIdx.x % Quadrants];
  const auto groups = static_cast<unsigned>(job.planes.cols / columns_per_block);
  const unsigned place = blockIdx.x / Quadrants;
  const Index top = Index{place / groups} * band_rows;
  const Index left = Index{place % groups} * columns_per_block + threadIdx.x / words_per_band;
  const int byte = threadIdx.x % words_per_band * 4;
  const Index row = recipe.first_row + top + row_in_band(byte);
  const Index col = recipe.first_col + left;
  if (moduli == 0 || !job.is_needed_at(row, col, 3 * band_row_step + 1)) return;

  const Index offset = band_offset(job.planes, top, left) + byte;
  constexpr int most = residues::most_limbs<T>;
  if (job.ranges[moduli].limbs < most) {
    rebuild_word<T, most - 1, Quadrants>(job, recipe, moduli, offset, row, col);
  } else {
    rebuild_word<T, most, Quadrants>(job, recipe, moduli, offset, row, col);
  }
}

}  // namespace

template <class T>
void rebuild(const Queue& queue, const Rebuilding<T>& job) {
  static_assert(sizeof(job) <= 4096, "CUDA 12.0 takes no larger argument");
  const auto kernel = job.blocks == 1 ? rebuild_kernel<T, 1> : rebuild_kernel<T, 4>;
  const Index blocks = job.planes.rows / band_rows * (job.planes.cols / columns_per_block);
  launch(queue, kernel, {blocks * job.blocks, rebuild_threads}, job);
}

#define LOCKSTEP_INSTANTIATE(T) template void rebuild(const Queue&, const Rebuilding<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu
