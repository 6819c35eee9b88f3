#pragma once

// A tile of C on the matrix cores. Nothing here needs HIP: the block and the instruction are
// arguments, so that the tests can run this very code on a model of both.

#include <lockstep/dense/detail/contract/tile_order.hpp>

#include "slab_share.hpp"
#include "tilings.hpp"

namespace lockstep::detail::gpu::hip {

/// One thread's part of a tile. mfma(d, x, y) is a wavefront's D(16x16) += X(16x4) * Y(4x16), in
/// which lane 16g + t holds X(t, g) and Y(g, t), and d[v] is D(g + 4v, t) in double precision but
/// D(4g + v, t) in single. It is given B^T and A^T, so that adjacent lanes get adjacent rows of C.
template <class T, int Row, Major OrderA, Major OrderB>
class MfmaTile {
 public:
  using Scalar = T;
  static constexpr Tiling tiling = mfma_tilings<T>[Row];

 private:
  using Real = RealOf<T>;
  using SlabA = Slab<T, tiling.rows, tiling.depth, OrderA, pad_for<T>(OrderA)>;
  using SlabB = Slab<T, tiling.cols, tiling.depth, OrderB, pad_for<T>(OrderB)>;
  static constexpr int blocks_down = tiling.rows / tiling.warps_down / 16;
  static constexpr int blocks_across = tiling.cols / tiling.warps_across / 16;

 public:
  struct Slabs {
    T a[SlabA::size];
    T b[SlabB::size];
  };

  LOCKSTEP_INLINE explicit MfmaTile(int thread)
      : a_(thread),
        b_(thread),
        group_(thread % tiling.lanes / 16),
        member_(thread % 16),
        first_row_(thread / tiling.lanes % tiling.warps_down * 16 * blocks_down),
        first_col_(thread / tiling.lanes / tiling.warps_down * 16 * blocks_across) {}

  LOCKSTEP_INLINE void fetch(const GemmArguments<T>& args, TileCorner corner, Index k, Index end) {
    a_.fetch(args.a, corner.row, k, end);
    b_.fetch(args.b, corner.col, k, end);
  }

  LOCKSTEP_INLINE void store(Slabs& slabs, bool conjugate_b) const {
    a_.store(slabs.a, false);
    b_.store(slabs.b, conjugate_b);
  }

  template <class Mfma>
  LOCKSTEP_INLINE void accumulate(const Slabs& slabs, const Mfma& mfma) {
    LOCKSTEP_UNROLL
    for (int k = 0; k < tiling.depth; k += 4) {
      LOCKSTEP_UNROLL
      for (int j = 0; j < blocks_across; ++j) {
        const T b = slabs.b[SlabB::offset(first_col_ + 16 * j + member_, k + group_)];
        LOCKSTEP_UNROLL
        for (int i = 0; i < blocks_down; ++i) {
          const T a = slabs.a[SlabA::offset(first_row_ + 16 * i + member_, k + group_)];
          if constexpr (is_complex<T>) {
            mfma(sums_[i][j][0], b.re, a.re);
            mfma(sums_[i][j][1], b.re, a.im);
            mfma(sums_[i][j][0], -b.im, a.im);
            mfma(sums_[i][j][1], b.im, a.re);
          } else {
            mfma(sums_[i][j][0], b, a);
          }
        }
      }
    }
  }

  LOCKSTEP_INLINE void write(const GemmArguments<T>& args, TileCorner corner,
                             const Target<T>& target) const {
    LOCKSTEP_UNROLL
    for (int j = 0; j < 4 * blocks_across; ++j) {
      const int v = j % 4;
      const int within = sizeof(Real) == 8 ? group_ + 4 * v : 4 * group_ + v;
      const Index col = corner.col + (first_col_ + j / 4 * 16 + within);
      if (col >= args.b.extent) continue;
      LOCKSTEP_UNROLL
      for (int i = 0; i < blocks_down; ++i) {
        const Index row = corner.row + (first_row_ + 16 * i + member_);
        if (row >= args.a.extent || !args.c.diagonals.holds(row, col)) continue;
        T sum(sums_[i][j / 4][0][v]);
        if constexpr (is_complex<T>) sum.im = sums_[i][j / 4][1][v];
        target.write(args.c.strides.offset(row, col), conjugate_if(args.conjugates_sums, sum));
      }
    }
  }

 private:
  SlabShare<SlabA, tiling.threads> a_;
  SlabShare<SlabB, tiling.threads> b_;
  int group_;
  int member_;
  int first_row_;
  int first_col_;
  Real sums_[blocks_down][blocks_across][parts_of<T>][4] = {};
};

/// Part `part` of the inner dimension of tile `number`. block.phase(work) calls work(tile, mfma)
/// for each of its threads, and ends with a barrier.
template <class Tile, class Block, class T>
LOCKSTEP_INLINE void multiply_tile(Block& block, typename Tile::Slabs& slabs,
                                   const GemmArguments<T>& args, Index number, Index part) {
  constexpr int depth = Tile::tiling.depth;
  const TileCorner corner = args.template corner_of<Tile::tiling.rows, Tile::tiling.cols>(number);
  if (!args.has_work_at(corner)) return;
  const Index begin = part * args.part_depth;
  const Index end = lesser(args.k, begin + args.part_depth);

  block.phase([&](Tile& tile, const auto&) { tile.fetch(args, corner, begin, end); });
  for (Index k = begin; k < end; k += depth) {
    block.phase([&](Tile& tile, const auto&) { tile.store(slabs, args.conjugates_b); });
    block.phase([&](Tile& tile, const auto& mfma) {
      if (k + depth < end) tile.fetch(args, corner, k + depth, end);
      tile.accumulate(slabs, mfma);
    });
  }
  for (int t = 0; t < args.c.count; ++t) {
    Target<T> target = args.c.blocks[t];
    target.data += part * args.part_stride;
    block.phase([&](Tile& tile, const auto&) { tile.write(args, corner, target); });
  }
}

}  // namespace lockstep::detail::gpu::hip
