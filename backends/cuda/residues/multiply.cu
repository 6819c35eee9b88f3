// The products of all planes, on the integer tensor cores, in one launch. A cluster of two blocks
// takes one 256 x 256 tile after another. Each block has half of the tile's columns, and fetches
// half of its rows for both. One warp fetches; two groups of four multiply, and reduce their sums.

#include "cuda/residues/multiply.hpp"

#include <lockstep/dense/detail/contract/tile_order.hpp>

#include "gpu/launch.hpp"
#include "hopper.cuh"

namespace lockstep::detail::gpu::cuda {
namespace {

using residues::Multiplication;
using residues::Word;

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
};

/// A place in the ring of stages.
struct PipelineState {
  unsigned count = 0;

  [[nodiscard]] __device__ unsigned stage() const { return count % stages; }
  [[nodiscard]] __device__ unsigned parity() const { return count / stages % 2; }
};

__device__ unsigned rank_in_cluster() { return blockIdx.x % blocks_per_cluster; }

/// Calls visit(plane, first row, first column) for this block's half of its cluster's tiles.
template <class Visit>
__device__ __forceinline__ void for_each_tile(const Multiplication& job, const Visit& visit) {
  const Index per_plane = tile_count<band_rows, band_rows>(job.c.rows, job.c.cols);
  const Index tiles = per_plane * job.basis.count * job.planes_per_modulus;
  for (Index tile = blockIdx.x / blocks_per_cluster; tile < tiles;
       tile += gridDim.x / blocks_per_cluster) {
    const auto [row, col] =
        tile_corner<band_rows, band_rows>(tile % per_plane, job.c.rows, job.c.cols);
    visit(static_cast<int>(tile / per_plane), row, col + rank_in_cluster() * slab_side);
  }
}

__device__ void fetch_slabs(const Multiplication& job, Pipeline& pipeline) {
  constexpr std::uint16_t whole_cluster = (1 << blocks_per_cluster) - 1;
  const unsigned rank = rank_in_cluster();
  PipelineState turn;
  for_each_tile(job, [&](int plane, Index row, Index col) {
    const std::uint8_t* rows = job.a[plane] + slab_offset(job.a, row + rank * slab_side, 0);
    const std::uint8_t* cols = job.b[plane] + slab_offset(job.b, col, 0);
    for (Index at = 0; at < job.a.cols * slab_side; at += slab_bytes, ++turn.count) {
      Pipeline::Stage& buffer = pipeline.buffers[turn.stage()];
      Barrier& filled = pipeline.filled[turn.stage()];
      pipeline.emptied[turn.stage()].await(turn.parity() ^ 1);
      filled.arrive_expecting(sizeof(buffer));
      filled.broadcast(buffer.rows[rank], rows + at, slab_bytes, whole_cluster);
      filled.copy(buffer.cols, cols + at, slab_bytes);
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

/// Each lane writes runs of 16 bytes, in the order of row_in_band().
__device__ __forceinline__ void write_residues(const IntegerTile& tile,
                                               std::uint8_t* first_column) {
  const unsigned lane = threadIdx.x % 32;
  std::uint8_t* const mine =
      first_column + (threadIdx.x / 32 * 16 + lane / 4) * band_rows + lane % 4 * 16;
#pragma unroll
  for (int half = 0; half < 2; ++half) {
#pragma unroll
    for (int run = 0; run < 4; ++run) {
      Word words[4] = {};
#pragma unroll
      for (int byte = 0; byte < 16; ++byte) {
        const int j = byte % 8 * 4 + run;
        words[byte / 4] += tile.sums[4 * j + 2 * half + byte / 8] << 8 * (byte % 4);
      }
      *reinterpret_cast<uint4*>(mine + 8 * half * band_rows + 64 * run) = {words[0], words[1],
                                                                           words[2], words[3]};
    }
  }
}

__device__ void multiply_slabs(const Multiplication& job, Pipeline& pipeline) {
  constexpr int longest_run = residues::longest_unreduced_sum / slab_side;
  const auto slabs = static_cast<int>(job.a.cols / slab_side);
  IntegerTile tile{};
  PipelineState turn;
  for_each_tile(job, [&](int plane, Index row, Index col) {
    const residues::Modulus& modulus = job.basis.moduli[plane / job.planes_per_modulus];
    int done = 0;
    do {
      accumulate(tile, pipeline, turn, ::min(slabs - done, longest_run), done > 0);
#pragma unroll
      for (Word& sum : tile.sums) sum = modulus.reduce(sum);
      done += longest_run;
    } while (done < slabs);
    write_residues(tile, job.c[plane] + band_offset(job.c, row, col));
  });
}

__global__ void __cluster_dims__(blocks_per_cluster) __launch_bounds__(multiply_threads, 1)
    multiply_kernel(const __grid_constant__ Multiplication job) {
  extern __shared__ __align__(1024) unsigned char pipeline_bytes[];
  auto& pipeline = *reinterpret_cast<Pipeline*>(pipeline_bytes);
  if (threadIdx.x < stages) {
    pipeline.filled[threadIdx.x].start(1);
    pipeline.emptied[threadIdx.x].start(multiplying_warps * blocks_per_cluster);
  }
  sync_cluster();
  if (__shfl_sync(~0U, threadIdx.x / 32, 0) < multiplying_warps) {
    multiply_slabs(job, pipeline);
  } else if (threadIdx.x % 32 == 0) {
    fetch_slabs(job, pipeline);
  }
  __syncwarp();
  sync_cluster();  // the other block may still arrive at this one's barriers
}

}  // namespace

void multiply(const Queue& queue, const Multiplication& job, Index clusters) {
  launch(queue, multiply_kernel,
         {clusters * blocks_per_cluster, multiply_threads, sizeof(Pipeline)}, job);
}

}  // namespace lockstep::detail::gpu::cuda
