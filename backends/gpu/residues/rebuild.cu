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

/// Under Strassen, the four quadrants' blocks are neighbours, and find their planes in the cache.
template <class T, int Limbs, int Quadrants>
__global__ void __launch_bounds__(rebuild_threads)
    rebuild_kernel(LOCKSTEP_KERNEL_ARGUMENT Rebuilding<T> job) {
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
void rebuild(const Queue& queue, const Rebuilding<T>& job) {
  constexpr int usual_limbs = sizeof(RealOf<T>) == 4 ? 2 : 3;
  const auto kernel = job.basis.limbs <= usual_limbs
                          ? rebuild_kernel_for<T, usual_limbs>(job)
                          : rebuild_kernel_for<T, residues::most_limbs>(job);
  const Index blocks = job.planes.rows / band_rows * (job.planes.cols / columns_per_block);
  launch(queue, kernel, {blocks * job.blocks, rebuild_threads}, job);
}

#define LOCKSTEP_INSTANTIATE(T) template void rebuild(const Queue&, const Rebuilding<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu
