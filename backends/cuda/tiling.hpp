#pragma once

namespace lockstep::cuda {

/// A block of warps computes `rows` x `cols` of C, with `stages` slabs of `depth` in shared memory.
struct Tiling {
  int rows;
  int cols;
  int depth;
  int warps_down;
  int warps_across;
  int blocks_per_sm;
  int stages = 3;
  int threads = 32 * warps_down * warps_across;
};

}  // namespace lockstep::cuda
