#pragma once

// The tuned decisions: how much of a batch a thread and a block take.

#include <cstddef>
#include <initializer_list>

#include <lockstep/dense/detail/contract/batch.hpp>

namespace lockstep::detail::gpu::cuda::batched {

using detail::batched::Extents;
using detail::batched::Steps;

/// Slabs of A and B that a block holds at once.
inline constexpr int stages = 3;

/// The entries of C that one thread keeps in registers. There is a kernel for each.
struct Tile {
  int rows;
  int cols;
  int most_threads;  ///< of a block; they fill a multiprocessor's registers
};

struct Operand {
  const void* data;
  Steps steps;
};

/// A batch without its scalar type.
struct Request {
  Extents extents;
  int element_bytes;
  Operand a, b, c;

  [[nodiscard]] bool interleaved() const {
    return detail::batched::Stored<char>{nullptr, extents.count, extents.m, extents.n, c.steps}
        .is_interleaved();
  }
};

template <class T>
Request request_of(const detail::batched::Batch<T>& batch) {
  return {batch.extents,
          sizeof(T),
          {batch.a.data, batch.a.steps},
          {batch.b.data, batch.b.steps},
          {batch.c.data, batch.c.steps}};
}

/// A block has at least 64 threads, and at most 64 rows, columns or steps of a slab.
struct BlockTiling {
  int matrices;
  int threads_down;
  int threads_across;
  int depth;      ///< of a slab
  bool stages_c;  ///< C goes through shared memory, as threads would write it in scraps

  /// Blocks on each multiprocessor that take group after group, and fetch the next while they
  /// finish the last. With 0, each group has a block of its own. It must be 0 if C is staged.
  int lasting_blocks = 0;

  [[nodiscard]] int threads() const { return matrices * threads_down * threads_across; }
};

/// The position of the one that does the least work.
std::size_t best_tile(const Extents& extents, std::initializer_list<Tile> tiles);

BlockTiling tiling_for(const Request& request, Tile tile);

}  // namespace lockstep::detail::gpu::cuda::batched
