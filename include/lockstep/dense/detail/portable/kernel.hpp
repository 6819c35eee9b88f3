#pragma once

// The tiled product as a Kokkos kernel: a team per tile of C, operands staged in team scratch, and
// sums in registers.

#include <string>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/dense/detail/contract/engine.hpp>
#include <lockstep/dense/detail/contract/tile_order.hpp>
#include <lockstep/dense/detail/portable/slab.hpp>

namespace lockstep::detail {

/// A team's tile is a grid of register blocks, shared out among its threads.
struct PortableTiling {
  int block_rows;
  int block_cols;
  int blocks_down;
  int blocks_across;
  int depth;
  int threads;
  int teams_per_core;
};

/// On a GPU each thread keeps one block in registers. On a CPU one thread visits them all.
template <class Space, class T>
struct DefaultTiling {
  static constexpr int bytes = sizeof(T);
  static constexpr PortableTiling cpu{.block_rows = (32 + bytes - 1) / bytes,
                                      .block_cols = 4,
                                      .blocks_down = 16,
                                      .blocks_across = 16,
                                      .depth = bytes <= 8    ? 24
                                               : bytes <= 16 ? 12
                                                             : 4,
                                      .threads = 1,
                                      .teams_per_core = 1};
  static constexpr PortableTiling gpu{.block_rows = bytes <= 8 ? 8 : 4,
                                      .block_cols = is_complex<T> ? 4 : 8,
                                      .blocks_down = 16,
                                      .blocks_across = 8,
                                      .depth = 16,
                                      .threads = 128,
                                      .teams_per_core = 2};
  static constexpr PortableTiling value = runs_on_host<Space> ? cpu : gpu;
};

template <class Space, class T, class Tiling = DefaultTiling<Space, T>>
class PortableKernel {
  static constexpr int block_rows = Tiling::value.block_rows;
  static constexpr int block_cols = Tiling::value.block_cols;
  static constexpr int blocks_down = Tiling::value.blocks_down;
  static constexpr int blocks_across = Tiling::value.blocks_across;
  static constexpr int depth = Tiling::value.depth;
  static constexpr int threads = Tiling::value.threads;
  static constexpr int rows = block_rows * blocks_down;
  static constexpr int cols = block_cols * blocks_across;
  static constexpr int blocks_per_thread = blocks_down * blocks_across / threads;

  // A block's rows and columns come in runs of 16 bytes that interleave with those of its
  // neighbours: one vector load each, and no bank conflict between threads.
  static constexpr int run = run_length<T>;
  struct Scratch {
    ScratchSlab<T, rows, depth> a;
    ScratchSlab<T, cols, depth> b;
  };
  static_assert(sizeof(Scratch) + alignof(Scratch) <= 32768,
                "lockstep::gemm: this scalar type is too large for Kokkos's team scratch");
  struct Block {
    T sums[block_cols][block_rows];
  };

  using Policy =
      Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<threads, Tiling::value.teams_per_core>>;

 public:
  static void launch(const Space& space, const Product<T>& product) {
    static const std::string label = "Lockstep::gemm::portable";
    const auto tiles = static_cast<int>(tile_count(rows, cols, product.shape.m, product.shape.n));
    if constexpr (runs_on_host<Space> && threads == 1) {
      for_each_team_of_one<Scratch>(label, space, tiles, PortableKernel(product));
    } else {
      Policy policy(space, tiles, threads);
      policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(Scratch) + alignof(Scratch)));
      const auto lock = lock_team_scratch();
      launch_kernel(label, policy, PortableKernel(product));
    }
  }

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    void* const scratch = team.team_shmem().get_shmem_aligned(sizeof(Scratch), alignof(Scratch));
    (*this)(team, *static_cast<Scratch*>(scratch));
  }

  template <class Team>
  LOCKSTEP_INLINE void operator()(const Team& team, Scratch& scratch) const {
    const TileCorner corner = tile_corner<rows, cols>(team.league_rank(), shape_.m, shape_.n);
    const Diagonals wanted = c_.diagonals.from(corner.row, corner.col);
    if (!wanted.meets(rows, cols)) return;
    const int thread = threads == 1 ? 0 : team.team_rank();
    const auto rows_inside = static_cast<int>(lesser(shape_.m - corner.row, rows));
    const auto cols_inside = static_cast<int>(lesser(shape_.n - corner.col, cols));
    const auto is_inside = [&](int block) {
      return row(block, 0) < rows_inside && col(block, 0) < cols_inside;
    };

    SlabShare<T, rows, depth, threads> a;
    SlabShare<T, cols, depth, threads> b;
    const auto fetch = [&](Index k0) {
      const auto ks = static_cast<int>(lesser(shape_.k - k0, depth));
      a.fetch(a_, corner.row, k0, rows_inside, ks, thread);
      b.fetch(b_transposed_, corner.col, k0, cols_inside, ks, thread);
    };

    Block blocks[blocks_per_thread] = {};
    fetch(0);
    for (Index k0 = 0; k0 < shape_.k; k0 += depth) {
      a.put(scratch.a, a_, thread);
      b.put(scratch.b, b_transposed_, thread);
      team.team_barrier();
      if (k0 + depth < shape_.k) fetch(k0 + depth);  // in flight during the arithmetic
      for (int own = 0; own < blocks_per_thread; ++own) {
        const int block = thread + own * threads;
        if (is_inside(block)) blocks[own] = accumulate(blocks[own], scratch, block);
      }
      team.team_barrier();
    }

    for (int t = 0; t < c_.count; ++t) {
      const Target<T> target = c_.blocks[t];
      for (int own = 0; own < blocks_per_thread; ++own) {
        const int block = thread + own * threads;
        LOCKSTEP_UNROLL
        for (int j = 0; j < block_cols; ++j) {
          LOCKSTEP_UNROLL
          for (int i = 0; i < block_rows; ++i) {
            if (row(block, i) >= rows_inside || col(block, j) >= cols_inside ||
                !wanted.holds(row(block, i), col(block, j))) {
              continue;
            }
            target.write(c_.strides.offset(corner.row + row(block, i), corner.col + col(block, j)),
                         blocks[own].sums[j][i]);
          }
        }
      }
    }
  }

 private:
  explicit PortableKernel(const Product<T>& product)
      : shape_(product.shape),
        a_(product.a),
        b_transposed_(product.b.transposed()),
        c_(product.c) {}

  /// Where a block's entry (i, j) lies in the tile.
  LOCKSTEP_INLINE static int row(int block, int i) {
    return (block % blocks_down + i / run * blocks_down) * run + i % run;
  }
  LOCKSTEP_INLINE static int col(int block, int j) {
    return (block / blocks_down + j / run * blocks_across) * run + j % run;
  }

  LOCKSTEP_INLINE static Block accumulate(Block sums, const Scratch& scratch, int block) {
    for (int k = 0; k < depth; ++k) {
      Run<T> a[block_rows / run];
      Run<T> b[block_cols / run];
      LOCKSTEP_UNROLL
      for (int i = 0; i < block_rows; i += run) a[i / run] = scratch.a.runs[k][row(block, i) / run];
      LOCKSTEP_UNROLL
      for (int j = 0; j < block_cols; j += run) b[j / run] = scratch.b.runs[k][col(block, j) / run];
      LOCKSTEP_UNROLL
      for (int j = 0; j < block_cols; ++j) {
        LOCKSTEP_UNROLL
        for (int i = 0; i < block_rows; ++i) {
          sums.sums[j][i] = multiply_add(a[i / run].entries[i % run], b[j / run].entries[j % run],
                                         sums.sums[j][i]);
        }
      }
    }
    return sums;
  }

  Shape shape_;
  Sum<T> a_;
  Sum<T> b_transposed_;
  Targets<T> c_;
};

}  // namespace lockstep::detail
