#include "multiply.hpp"

#include <type_traits>

#include "by_tiles.hpp"
#include "by_warps.hpp"
#include "gpu/check.hpp"
#include "gpu/launch.hpp"
#include "kernel.cuh"

namespace lockstep::detail::gpu::cuda::batched {
namespace {

template <int Rows, int Cols, int MostThreads>
struct Choice {
  static constexpr Tile tile{Rows, Cols, MostThreads};
};

template <class... Choices, class T>
void launch_best(const Queue& queue, const Batch<T>& batch) {
  const Tile tiles[] = {Choices::tile...};
  void (*const kernels[])(Job<T>) = {
      batch_kernel<T, Choices::tile.rows, Choices::tile.cols, Choices::tile.most_threads>...};
  const DeviceLimits limits{attribute(cudaDevAttrMultiProcessorCount, queue.device),
                            attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, queue.device)};

  const Request request = request_of(batch);
  const std::size_t best = best_tile(request.extents, {Choices::tile...});
  const Plan plan = plan_for(request, tiles[best], tiling_for(request, tiles[best]), limits);
  launch(queue, kernels[best],
         {plan.blocks, plan.tiling.threads(), static_cast<std::size_t>(plan.shared_bytes)},
         Job<T>{batch, plan});
}

}  // namespace

template <class T>
void multiply(const Queue& queue, const Batch<T>& batch) {
  if (try_by_tiles(queue, batch)) return;
  if constexpr (std::is_same_v<T, double>) {
    if (try_by_warps(queue, batch)) return;
    launch_best<Choice<4, 4, 1024>, Choice<5, 5, 640>, Choice<6, 6, 512>, Choice<8, 4, 512>>(queue,
                                                                                             batch);
  } else if constexpr (std::is_same_v<T, float>) {
    launch_best<Choice<4, 4, 1024>, Choice<8, 4, 768>>(queue, batch);
  } else {
    launch_best<Choice<4, 4, sizeof(T) == 8 ? 768 : 512>>(queue, batch);
  }
}

#define LOCKSTEP_INSTANTIATE(T) template void multiply(const Queue&, const Batch<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda::batched
