#pragma once

// A cut, worked out into the strides that a kernel follows. All of it is data, so one kernel serves
// every size and layout.

#include "block_tiling.hpp"

namespace lockstep::detail::gpu::cuda::batched {

/// Divides by a multiplication. Exact while the dividend times the divisor is below 2^31.
struct Divisor {
  int value = 1;
  unsigned reciprocal = 1U << 31;

  static Divisor of(int value) { return {value, ((1U << 31) - 1) / value + 1}; }
};

/// One number for each axis of a stack of matrices.
struct Triple {
  int matrix;
  int row;
  int col;
};

/// A block's part of one operand, and how its threads copy that to or from shared memory. They
/// stand side by side in a brick that spans x, and move it along z and then along y.
struct Box {
  enum class Role { matrix, row, col };

  /// Distances in bytes.
  struct Distance {
    int shared;
    Index global;
  };
  struct Axis {
    Role role;
    Divisor threads;  ///< of the brick
    Distance next_thread;
    Distance next_brick;
  };

  Axis x, y, z;  ///< x is the fastest in global memory
  int width;     ///< entries that a thread copies at once
  bool wide;     ///< they make an aligned 16 bytes
  Triple steps;  ///< in shared memory, in bytes
  int bytes;
};

struct Plan {
  BlockTiling tiling;
  int rows;  ///< of a block's part of C
  int cols;
  unsigned blocks_down;
  unsigned blocks_across;
  bool interleaved;  ///< neighbouring threads have different matrices
  Divisor fastest;   ///< of the three parts of a thread's number
  Divisor middle;
  Box a, b, c;
  Index blocks;
  Index next_group;  ///< matrices from one of a block's groups to its next
  int shared_bytes;
};

using detail::batched::Batch;

template <class T>
struct Job {
  Batch<T> batch;
  Plan plan;
};

/// What a card has.
struct DeviceLimits {
  int multiprocessors;
  int shared_bytes;  ///< of a block
};

/// Slabs get thinner than the tiling's if there is no room for that.
Plan plan_for(const Request& request, Tile tile, BlockTiling tiling, DeviceLimits limits);

}  // namespace lockstep::detail::gpu::cuda::batched
