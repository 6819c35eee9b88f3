// The products of all planes, by mma.sync, in one launch. A block takes one half of a tile after
// another, and each of its eight warps 64 columns and every fourth group of eight rows.

#include <lockstep/dense/detail/cuda/ptx.cuh>

#include "gpu/launch.hpp"
#include "tiles.cuh"

namespace lockstep::detail::gpu::cuda {
namespace {

constexpr int warp_threads = 256;
constexpr int step_bytes = 32;

/// Two of them fill the shared memory of the smaller cards.
struct Stage {
  std::uint8_t rows[2 * slab_bytes];
  std::uint8_t cols[slab_bytes];
};

__device__ __forceinline__ void fetch(std::uint8_t* shared, const std::uint8_t* slab, bool wanted) {
#pragma unroll
  for (int byte = 0; byte < slab_bytes; byte += 16 * warp_threads) {
    copy_async_if<16>(wanted, shared + byte + 16 * threadIdx.x, slab + byte + 16 * threadIdx.x);
  }
}

/// Lanes 8q to 8q + 7 name the lines of quarter q, of which lane 4g + t gets word t of line g.
__device__ __forceinline__ void load_quarters(Word (&words)[4], const std::uint8_t* line) {
#if __CUDA_ARCH__ >= 800
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(line)))
               : "memory");
#endif
}

/// One warp's C(16x8) += A(16x32) * B(32x8).
__device__ __forceinline__ void mma_16x8x32(Word* c, const Word (&a)[4], const Word* b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}

/// A warp's sums: for each 16 columns, a fragment for each of its groups of rows.
struct WarpTile {
  Word sums[128] = {};

  static __device__ int run() { return threadIdx.x / 32 % 4; }
  static __device__ int first_col() { return threadIdx.x / 128 * 64; }

  __device__ __forceinline__ void accumulate(const Stage& stage, int byte) {
    const int line = threadIdx.x % 8;
    const int quarter = threadIdx.x % 32 / 8;
    Word cols[4][4];
#pragma unroll
    for (int block = 0; block < 4; ++block) {
      const int col = first_col() + 16 * block + quarter % 2 * 8 + line;
      load_quarters(cols[block], stage.cols + offset_in_slab(col, byte + quarter / 2 * 16));
    }
#pragma unroll
    for (int group = 0; group < 8; group += 2) {
      const int row = band_row_step * (group + quarter / 2) + 8 * run() + line;
      Word rows[4];
      load_quarters(rows, stage.rows + offset_in_slab(row, byte + quarter % 2 * 16));
#pragma unroll
      for (int block = 0; block < 4; ++block) {
        mma_16x8x32(sums + 32 * block + 4 * group, cols[block], rows);
        mma_16x8x32(sums + 32 * block + 4 * group + 4, cols[block], rows + 2);
      }
    }
  }

  __device__ __forceinline__ void write(std::uint8_t* first_column) const {
#pragma unroll
    for (int block = 0; block < 4; ++block) {
      write_runs(first_column + (first_col() + 16 * block) * band_rows, run(),
                 [&](int group, int v) { return sums[32 * block + 4 * group + v]; });
    }
  }
};

__global__ void __launch_bounds__(warp_threads, 1)
    warps_kernel(const __grid_constant__ Multiplication job) {
  extern __shared__ __align__(128) unsigned char stage_bytes[];
  auto* const stages = reinterpret_cast<Stage*>(stage_bytes);
  const unsigned halves = half_tiles(job);
  unsigned turn = 0;
  for (unsigned half = blockIdx.x; half < halves; half += gridDim.x) {
    const HalfTile tile(job, half);
    const std::uint8_t* const sources[] = {tile.rows(job, 0), tile.rows(job, 1), tile.cols(job)};
    SlabList slabs(job, tile);
    const auto fetch_next = [&](bool wanted) {
      const Index at = wanted ? Index{slabs.next()} * slab_bytes : 0;
      Stage& stage = stages[turn % 2];
      fetch(stage.rows, sources[0] + at, wanted);
      fetch(stage.rows + slab_bytes, sources[1] + at, wanted);
      fetch(stage.cols, sources[2] + at, wanted);
      commit_copies();
    };

    const int count = slabs.count();
    fetch_next(true);
    WarpTile sums;
    for (int done = 0; done < count;) {
      const int end = ::min(done + longest_run, count);
#pragma unroll 1
      for (; done < end; ++done) {
        await_copies<0>();
        __syncthreads();
        const Stage& stage = stages[turn++ % 2];
        sums.accumulate(stage, 0);
        fetch_next(done + 1 < count);
#pragma unroll
        for (int byte = step_bytes; byte < slab_side; byte += step_bytes) {
          sums.accumulate(stage, byte);
        }
      }
      tile.reduce(job, sums.sums, done == count);
    }
    sums.write(tile.first_column(job));
  }
}

}  // namespace

void multiply_by_warps(const Queue& queue, const Multiplication& job, int multiprocessors) {
  launch(queue, warps_kernel, {multiprocessors, warp_threads, 2 * sizeof(Stage)}, job);
}

}  // namespace lockstep::detail::gpu::cuda
