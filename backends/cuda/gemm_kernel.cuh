#pragma once

// The pipeline that every CUDA product runs. A Tile (TensorTile or FmaTile) supplies the
// arithmetic.

#include <cstddef>
#include <type_traits>

#include <lockstep/dense/detail/engine.hpp>
#include <lockstep/dense/detail/tile_order.hpp>

#include "launch.cuh"
#include "panel.cuh"
#include "tiling.hpp"

namespace lockstep::cuda {

template <class Tile>
inline constexpr int stage_size = Tile::SlabA::size + Tile::SlabB::size;

template <class Tile>
inline constexpr std::size_t shared_bytes =
    sizeof(typename Tile::Scalar) * stage_size<Tile> * Tile::tiling.stages;

template <class T>
struct GemmArguments {
  Panel<T> a;
  Panel<T> b;
  Index k;
  detail::Targets<T> c;
};

template <class Tile, class T>
__device__ __forceinline__ void write_back(const Tile& tile, const GemmArguments<T>& args, Index i0,
                                           Index j0) {
  const int rows = static_cast<int>(detail::lesser(args.a.extent - i0, Tile::tiling.rows));
  const int cols = static_cast<int>(detail::lesser(args.b.extent - j0, Tile::tiling.cols));
  const detail::Strides strides = args.c.strides;
#pragma unroll 1
  for (int t = 0; t < args.c.count; ++t) {
    detail::Target<T> target = args.c.blocks[t];
    target.data += strides.offset(i0, j0);
#pragma unroll
    for (int j = 0; j < Tile::cols; ++j) {
      if (Tile::col(j) >= cols) continue;
      // A column's loads all start before its first store, which the compiler must assume to alias.
      T kept[Tile::rows];
#pragma unroll
      for (int i = 0; i < Tile::rows; ++i) {
        if (Tile::row(i) < rows) kept[i] = target.kept(strides.offset(Tile::row(i), Tile::col(j)));
      }
#pragma unroll
      for (int i = 0; i < Tile::rows; ++i) {
        if (Tile::row(i) >= rows) continue;
        target.data[strides.offset(Tile::row(i), Tile::col(j))] =
            detail::scaled(target.alpha, tile(i, j)) + kept[i];
      }
    }
  }
}

template <class Tile>
__global__ void __launch_bounds__(Tile::tiling.threads, Tile::tiling.blocks_per_sm)
    gemm_kernel(const __grid_constant__ GemmArguments<typename Tile::Scalar> args) {
  using T = typename Tile::Scalar;
  constexpr Tiling tiling = Tile::tiling;
  constexpr int steps = tiling.depth / Tile::step_depth;
  static_assert(steps % 2 == 0, "the two sets of fragments must alternate across slabs too");

  extern __shared__ __align__(16) unsigned char shared[];
  const auto slab_a = [&](int stage) {
    return reinterpret_cast<T*>(shared) + stage * stage_size<Tile>;
  };
  const auto slab_b = [&](int stage) { return slab_a(stage) + Tile::SlabA::size; };

  const detail::TileCorner corner =
      detail::tile_corner<tiling.rows, tiling.cols>(blockIdx.x, args.a.extent, args.b.extent);

  SlabCopier<typename Tile::SlabA, Tile::order_a, tiling.threads> a(args.a, corner.row);
  SlabCopier<typename Tile::SlabB, Tile::order_b, tiling.threads> b(args.b, corner.col);
  Index unfetched = args.k;  // goes below zero while the pipeline drains
  const auto fetch = [&](int stage, bool fast) {
    if (fast) {
      a.copy_fast(slab_a(stage));
      b.copy_fast(slab_b(stage));
    } else if (unfetched > 0) {
      a.copy(slab_a(stage), unfetched);
      b.copy(slab_b(stage), unfetched);
    }
    commit_copies();
    unfetched -= tiling.depth;
  };

  typename Tile::Fragments fragments[2];
  const auto load = [&](int stage, int step) {
    Tile::load(fragments[step % 2], slab_a(stage), slab_b(stage), step * Tile::step_depth,
               args.a.conjugated, args.b.conjugated);
  };

  // Fragments are loaded one step ahead. A slab's last step therefore runs from registers, and
  // hides the barrier after which that slab is refilled and the next one read.
  Tile tile;
  int stage = 0;
  const auto consume_slab = [&](auto fast) {
#pragma unroll
    for (int step = 0; step + 1 < steps; ++step) {
      load(stage, step + 1);
      tile.accumulate(fragments[step % 2]);
    }
    await_copies<tiling.stages - 2>();
    __syncthreads();
    const int spent = stage;
    stage = stage + 1 == tiling.stages ? 0 : stage + 1;
    if (fast.value || unfetched > (1 - tiling.stages) * tiling.depth) load(stage, 0);
    fetch(spent, fast.value);
    tile.accumulate(fragments[1]);
  };

#pragma unroll 1
  for (int first = 0; first < tiling.stages; ++first) fetch(first, false);
  await_copies<tiling.stages - 1>();
  __syncthreads();
  load(0, 0);

  if (a.is_fast() && b.is_fast()) {
#pragma unroll 1
    while (unfetched >= tiling.depth) consume_slab(std::true_type{});
  }
#pragma unroll 1
  while (unfetched > -tiling.stages * tiling.depth) consume_slab(std::false_type{});
  write_back(tile, args, corner.row, corner.col);
}

template <class Tile, class T>
void launch_tiles(const detail::Queue& queue, const GemmArguments<T>& args) {
  constexpr Tiling tiling = Tile::tiling;
  const Index tiles = detail::tile_count<tiling.rows, tiling.cols>(args.a.extent, args.b.extent);
  launch(queue, gemm_kernel<Tile>, tiles, tiling.threads, shared_bytes<Tile>, args);
}

/// Launches the kernel that is compiled for the operands' orders in memory.
template <template <class, Major, Major> class Tile, class T>
void launch_gemm(const detail::Queue& queue, const detail::Product<T>& product) {
  const GemmArguments<T> args{Panel<T>::of(product.a, product.shape.m),
                              Panel<T>::of(product.b.transposed(), product.shape.n),
                              product.shape.k, product.c};
  if (args.a.major == Major::x) {
    if (args.b.major == Major::x) return launch_tiles<Tile<T, Major::x, Major::x>>(queue, args);
    return launch_tiles<Tile<T, Major::x, Major::k>>(queue, args);
  }
  if (args.b.major == Major::x) return launch_tiles<Tile<T, Major::k, Major::x>>(queue, args);
  return launch_tiles<Tile<T, Major::k, Major::k>>(queue, args);
}

}  // namespace lockstep::cuda
