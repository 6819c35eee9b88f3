#include "by_tiles.hpp"

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "cuda/kernels.hpp"
#include "gpu/check.hpp"
#include "gpu/launch.hpp"

namespace lockstep::detail::gpu::cuda::batched {
namespace {

using detail::batched::Batch;
using detail::batched::Extents;
using detail::batched::Steps;

template <class T>
const std::vector<TileKernels>& tile_kernels([[maybe_unused]] int device) {
  // Never destroyed, as a program may still multiply while it exits.
  if constexpr (std::is_same_v<RealOf<T>, double>) {
    static const auto& of_tensor_cores = *new std::vector(tensor_kernels<T>());
    if (has_tensor_cores(device)) return of_tensor_cores;
  }
  static const auto& others = *new std::vector(fma_kernels<T>());
  return others;
}

Index count_tiles(const Tiling& tiling, const Extents& extents) {
  return ceil_div(extents.m, tiling.rows) * ceil_div(extents.n, tiling.cols);
}

/// In multiply-adds, as fitted on an H100. A tile also pays for its loads, and for the waits that
/// other blocks do not hide.
double cost_of(const Tiling& tiling, const Extents& extents) {
  const Index loads =
      extents.m / ceil_div(extents.m, tiling.rows) + extents.n / ceil_div(extents.n, tiling.cols);
  const Index work =
      round_up(extents.k, tiling.depth) * (Index{tiling.rows} * tiling.cols + 40 * loads);
  const double waits = 3e4 + 2.4e6 / (tiling.blocks_per_sm * tiling.blocks_per_sm);
  return static_cast<double>(count_tiles(tiling, extents)) * (static_cast<double>(work) + waits);
}

template <class T>
void launch_tiles(const Queue& queue, const TileKernels& kernels, const Batch<T>& batch) {
  const auto [count, m, n, k] = batch.extents;
  const auto sum_of = [](const auto& stack) {
    return Sum<T>::of(stack.data, {stack.steps.row, stack.steps.col}, stack.conjugated);
  };
  const Steps c = batch.c.steps;
  auto args =
      GemmArguments<T>::of({{m, n, k},
                            sum_of(batch.a),
                            sum_of(batch.b),
                            Targets<T>::of(batch.c.data, {c.row, c.col}, batch.alpha, batch.beta)});
  args.k = count * k;
  args.a.part_stride = batch.a.steps.matrix;
  args.b.part_stride = batch.b.steps.matrix;
  args.part_stride = c.matrix;
  for (Panel<T>* panel : {&args.a, &args.b}) {
    panel->vectorisable = panel->vectorisable && panel->part_stride * sizeof(T) % 16 == 0;
  }
  const auto bits =
      reinterpret_cast<std::uintptr_t>(batch.c.data) | (m | c.col | c.matrix) * sizeof(T);
  args.c_vectorisable = c.row == 1 && bits % 16 == 0;

  const Tiling& tiling = kernels.tiling;
  const TileKernel& kernel = kernels(args.a.major, args.b.major);
  const char no_epilogue = 0;
  const void* arguments[] = {&args, &no_epilogue};
  launch(queue, kernel.function,
         {.blocks = count_tiles(tiling, batch.extents),
          .threads = tiling.threads,
          .shared_bytes = kernel.shared_bytes(lesser(ceil_div(k, tiling.depth), tiling.stages)),
          .layers = static_cast<int>(count)},
         arguments);
}

}  // namespace

template <class T>
bool try_by_tiles(const Queue& queue, const Batch<T>& batch) {
  const auto [count, m, n, k] = batch.extents;
  if (!batch.is_compact() || std::max({m, n, k}) <= 32 || m * n < 64 || k < 8) return false;

  const auto room =
      static_cast<std::size_t>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, queue.device));
  const TileKernels* best = nullptr;
  Batch<T> chosen = batch;
  for (const TileKernels& kernels : tile_kernels<T>(queue.device)) {
    const auto is_too_large = [&](const TileKernel& kernel) {
      return kernel.shared_bytes(kernels.tiling.stages) > room;
    };
    if (std::ranges::any_of(kernels.by_orders, is_too_large)) continue;
    for (const Batch<T>& way : {batch, batch.transposed()}) {
      if (best != nullptr &&
          cost_of(kernels.tiling, way.extents) >= cost_of(best->tiling, chosen.extents)) {
        continue;
      }
      best = &kernels;
      chosen = way;
    }
  }
  if (best == nullptr) return false;
  constexpr Index most_layers = 65534;  // even, so that every slice is aligned like the first
  for (Index first = 0; first < count; first += most_layers) {
    launch_tiles(queue, *best, chosen.slice(first, most_layers));
  }
  return true;
}

#define LOCKSTEP_INSTANTIATE(T) template bool try_by_tiles(const Queue&, const Batch<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::gpu::cuda::batched
