#pragma once

// The pipeline that every CUDA product runs. A Tile (TensorTile or FmaTile) supplies the
// arithmetic.

#include <type_traits>

#include <lockstep/dense/detail/cuda/slab.cuh>
#include <lockstep/dense/detail/cuda/write_back.cuh>
#include <lockstep/dense/detail/gpu/tile_kernel.hpp>

namespace lockstep::detail::gpu::cuda {

template <class Tile>
inline constexpr int stage_size = Tile::SlabA::size + Tile::SlabB::size;

template <class Tile, class T, class Epilogue>
__device__ __forceinline__ void multiply_tile(const GemmArguments<T>& args,
                                              const Epilogue& epilogue, T* shared) {
  constexpr Tiling tiling = Tile::tiling;
  using CopierA = SlabCopier<typename Tile::SlabA, Tile::order_a, tiling.threads>;
  using CopierB = SlabCopier<typename Tile::SlabB, Tile::order_b, tiling.threads>;
  constexpr int steps = tiling.depth / Tile::step_depth;
  static_assert(steps % 2 == 0, "the two sets of fragments must alternate across slabs too");
  const auto slab_a = [&](int stage) { return shared + stage * stage_size<Tile>; };
  const auto slab_b = [&](int stage) { return slab_a(stage) + Tile::SlabA::size; };

  const TileCorner corner = args.template corner_of<tiling.rows, tiling.cols>(blockIdx.x);
  if (!args.has_work_at(corner)) return;
  const WriteBack<Tile, Epilogue> write_back(args, corner);
  const Index depth = lesser(args.k - blockIdx.y * args.part_depth, args.part_depth);
  const CopierA a(args.a, corner.row, blockIdx.y);
  const CopierB b(args.b, corner.col, blockIdx.y);

  const auto rest = static_cast<int>(depth % tiling.depth);
  auto slabs = static_cast<int>(ceil_div(depth, tiling.depth));  // that are left to use
  const int stages = ::min(slabs, tiling.stages);  // a short product is given no more memory

  typename Tile::Fragments fragments[2];
  const auto load = [&](int stage, int step) {
    Tile::load(fragments[step % 2], slab_a(stage), slab_b(stage), step * Tile::step_depth,
               args.conjugates_b);
  };

  Tile tile;
  const auto run = [&](auto wide) {
    typename CopierA::template Cursor<decltype(wide)::value> next_a(a);
    typename CopierB::template Cursor<decltype(wide)::value> next_b(b);
    const auto fetch = [&](int stage, bool wanted) {
      next_a.copy_next(slab_a(stage), wanted);
      next_b.copy_next(slab_b(stage), wanted);
      commit_copies();
    };
    // The last, partial slab goes first, so that the loop only meets whole ones.
    if (rest > 0) {
      next_a.copy_partial(a, slab_a(0), depth - rest, rest);
      next_b.copy_partial(b, slab_b(0), depth - rest, rest);
      commit_copies();
    }
#pragma unroll 1
    for (int stage = rest > 0 ? 1 : 0; stage < tiling.stages; ++stage) fetch(stage, stage < slabs);
    if (slabs <= 2 * tiling.stages) write_back.prefetch();
    await_copies<tiling.stages - 1>();
    __syncthreads();
    load(0, 0);

    // Fragments are loaded one step ahead. A slab's last step therefore runs from registers, and
    // hides the barrier after which that slab is refilled and the next one read.
    int stage = 0;
#pragma unroll 1
    for (int until = slabs > 2 * tiling.stages ? tiling.stages : 0;; until = 0) {
#pragma unroll 1
      for (; slabs > until; --slabs) {
#pragma unroll
        for (int step = 0; step + 1 < steps; ++step) {
          load(stage, step + 1);
          tile.accumulate(fragments[step % 2]);
        }
        await_copies<tiling.stages - 2>();
        __syncthreads();
        const int spent = stage;
        stage = stage + 1 == stages ? 0 : stage + 1;
        load(stage, 0);
        fetch(spent, slabs > tiling.stages);
        tile.accumulate(fragments[1]);
      }
      if (until == 0) break;
      write_back.prefetch();
    }
  };
  if (a.can_go_wide() && b.can_go_wide()) {
    run(std::true_type{});
  } else {
    run(std::false_type{});
  }
  if (!args.is_independent) await_previous_kernel();
  write_back(tile, shared, epilogue);
}

/// Blocks that start together also write together, and wait for memory while the tensor cores
/// idle. Once apart, they stay so through a chain of overlapping kernels.
__device__ __forceinline__ void stagger() {
  constexpr long long cycles_apart = 750;
  const long long start = clock64() + blockIdx.x * cycles_apart;
  while (clock64() < start) __nanosleep(200);
}

template <class Tile, class Epilogue>
__global__ void __launch_bounds__(Tile::tiling.threads,
                                  resident_blocks(Tile::tiling.threads, Tile::tiling.blocks_per_sm))
    gemm_kernel(const __grid_constant__ GemmArguments<typename Tile::Scalar> args,
                const __grid_constant__ Epilogue epilogue) {
  extern __shared__ __align__(16) unsigned char lockstep_shared[];
  if constexpr (Tile::is_compiled) {
    admit_next_kernel();
    if (blockIdx.x < args.staggered_blocks) stagger();
    multiply_tile<Tile>(args, epilogue, reinterpret_cast<typename Tile::Scalar*>(lockstep_shared));
    if (blockIdx.x + blockIdx.y == 0) await_previous_kernel();  // so that the next follows both
  } else {
    __trap();
  }
}

template <class Tile, class Epilogue>
TileKernel kernel_for() {
  constexpr std::size_t bytes = sizeof(typename Tile::Scalar);
  return {reinterpret_cast<const void*>(gemm_kernel<Tile, Epilogue>), bytes * stage_size<Tile>,
          bytes * WriteBack<Tile, Epilogue>::shared_entries};
}

/// The kernels of one row of a Tile's table.
template <template <class, int, Major, Major> class Tile, class T, int Row,
          class Epilogue = Unchanged>
TileKernels kernels_for() {
  return {Tile<T, Row, Major::x, Major::x>::tiling,
          {kernel_for<Tile<T, Row, Major::x, Major::x>, Epilogue>(),
           kernel_for<Tile<T, Row, Major::x, Major::k>, Epilogue>(),
           kernel_for<Tile<T, Row, Major::k, Major::x>, Epilogue>(),
           kernel_for<Tile<T, Row, Major::k, Major::k>, Epilogue>()}};
}

}  // namespace lockstep::detail::gpu::cuda
