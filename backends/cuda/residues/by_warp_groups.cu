// The products of all planes, on Hopper's tensor cores, in one launch. A cluster of two blocks
// takes one 256 x 256 tile after another. Each block has half of the tile's columns, and fetches
// half of its rows for both. One warp fetches; two groups of four multiply, and reduce their sums.

#include "gpu/launch.hpp"
#include "hopper.cuh"
#include "tiles.cuh"

namespace lockstep::detail::gpu::cuda {
namespace {

constexpr int blocks_per_cluster = band_rows / slab_side;
constexpr int stages = 4;
constexpr int multiplying_warps = 8;
constexpr int multiply_threads = 32 * (multiplying_warps + 1);

struct Pipeline {
  struct Stage {
    std::uint8_t rows[blocks_per_cluster][slab_bytes];
    std::uint8_t cols[slab_bytes];
  };

  Stage buffers[stages];
  Barrier filled[stages];
  Barrier emptied[stages];
  int slabs[stages];  ///< of the tile whose first slab is in the stage
};

/// A place in the ring of stages.
struct PipelineState {
  unsigned count = 0;

  [[nodiscard]] __device__ unsigned stage() const { return count % stages; }
  [[nodiscard]] __device__ unsigned parity() const { return count / stages % 2; }
};

__device__ unsigned rank_in_cluster() { return blockIdx.x % blocks_per_cluster; }

/// Calls visit(tile) for this block's half of its cluster's tiles.
template <class Visit>
__device__ __forceinline__ void for_each_tile(const Multiplication& job, const Visit& visit) {
  const unsigned halves = half_tiles(job);
  for (unsigned half = blockIdx.x; half < halves; half += gridDim.x) visit(HalfTile(job, half));
}

__device__ void fetch_slabs(const Multiplication& job, Pipeline& pipeline) {
  constexpr std::uint16_t whole_cluster = (1 << blocks_per_cluster) - 1;
  const unsigned rank = rank_in_cluster();
  PipelineState turn;
  for_each_tile(job, [&](const HalfTile& tile) {
    const std::uint8_t* rows = tile.rows(job, rank);
    const std::uint8_t* cols = tile.cols(job);
    SlabList slabs(job, tile);
    const int count = slabs.count();
    for (int left = count; left > 0; --left, ++turn.count) {
      const Index at = Index{slabs.next()} * slab_bytes;
      if (threadIdx.x % 32 == 0) {
        Pipeline::Stage& buffer = pipeline.buffers[turn.stage()];
        Barrier& filled = pipeline.filled[turn.stage()];
        pipeline.emptied[turn.stage()].await(turn.parity() ^ 1);
        if (left == count) pipeline.slabs[turn.stage()] = count;
        filled.arrive_expecting(sizeof(buffer));
        filled.broadcast(buffer.rows[rank], rows + at, slab_bytes, whole_cluster);
        filled.copy(buffer.cols, cols + at, slab_bytes);
      }
      __syncwarp();
    }
  });
}

/// Adds the products of the next `slabs` stages to the tile, or replaces it by them.
__device__ __forceinline__ void accumulate(IntegerTile& tile, Pipeline& pipeline,
                                           PipelineState& turn, int slabs, bool adds) {
  const unsigned group =
      __shfl_sync(~0U, threadIdx.x / 128, 0);  // so that it is known to be uniform
  const auto release_previous = [&] {
    const unsigned lane = threadIdx.x % 32;
    if (lane < blocks_per_cluster) pipeline.emptied[(turn.count - 1) % stages].arrive_in(lane);
  };
  tile.settle();
#pragma unroll 1
  for (int slab = 0; slab < slabs; ++slab, ++turn.count) {
    const Pipeline::Stage& buffer = pipeline.buffers[turn.stage()];
    const std::uint64_t cols = describe_lines(buffer.cols + group * slab_bytes / 2);
    const std::uint64_t rows = describe_lines(buffer.rows);
    pipeline.filled[turn.stage()].await(turn.parity());
    tile.begin_group();
#pragma unroll
    for (int byte = 0; byte < slab_side; byte += tile.step_bytes) {
      tile.multiply(cols + byte / 16, rows + byte / 16, adds || slab > 0 || byte > 0);
    }
    tile.end_group();
    tile.await_groups<1>();
    if (slab > 0) release_previous();
  }
  tile.await_groups<0>();
  release_previous();
  tile.settle();
}

__device__ __forceinline__ void write_bytes(const IntegerTile& tile, std::uint8_t* first_column) {
  std::uint8_t* const of_warp = first_column + threadIdx.x / 32 * 16 * band_rows;
#pragma unroll
  for (int run = 0; run < 4; ++run) {
    write_runs(of_warp, run,
               [&](int group, int v) { return tile.sums[4 * (4 * group + run) + v]; });
  }
}

__device__ void multiply_slabs(const Multiplication& job, Pipeline& pipeline) {
  IntegerTile sums{};
  PipelineState turn;
  for_each_tile(job, [&](const HalfTile& tile) {
    pipeline.filled[turn.stage()].await(turn.parity());
    const int slabs = __shfl_sync(~0U, pipeline.slabs[turn.stage()], 0);
    int done = 0;
    do {
      accumulate(sums, pipeline, turn, ::min(slabs - done, longest_run), done > 0);
      done += longest_run;
      tile.reduce(job, sums.sums, done >= slabs);
    } while (done < slabs);
    write_bytes(sums, tile.first_column(job));
  });
}

__global__ void __cluster_dims__(blocks_per_cluster) __launch_bounds__(multiply_threads, 1)
    multiply_kernel(const __grid_constant__ Multiplication job) {
  extern __shared__ __align__(1024) unsigned char pipeline_bytes[];
  auto& pipeline = *reinterpret_cast<Pipeline*>(pipeline_bytes);
  if (job.planes() == 0) return;
  if (threadIdx.x < stages) {
    pipeline.filled[threadIdx.x].start(1);
    pipeline.emptied[threadIdx.x].start(multiplying_warps * blocks_per_cluster);
  }
  sync_cluster();
  const unsigned warp = __shfl_sync(~0U, threadIdx.x / 32, 0);
  if (warp < multiplying_warps) {
    multiply_slabs(job, pipeline);
  } else {
    fetch_slabs(job, pipeline);
  }
  __syncwarp();
  sync_cluster();  // the other block may still arrive at this one's barriers
}

}  // namespace

void multiply_by_warp_groups(const Queue& queue, const Multiplication& job, int multiprocessors) {
  const Index blocks = multiprocessors / blocks_per_cluster * blocks_per_cluster;
  launch(queue, multiply_kernel, {blocks, multiply_threads, sizeof(Pipeline)}, job);
}

}  // namespace lockstep::detail::gpu::cuda
