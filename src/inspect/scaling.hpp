#pragma once

// Predicted times of a product on a machine that is only described. The tiles, schedules and
// panels are those that a real call would have.

#include "inspect/types.hpp"

namespace lockstep::inspect::scaling {

/// Equal processors. Rates are sustained ones, per second; those of links are for one direction.
struct Cluster {
  double flops;
  double memory_bandwidth;
  double memory = 0;  ///< bytes
  bool has_gpus = true;

  double link_bandwidth = 0;  ///< between a GPU and its host
  int per_link = 1;           ///< GPUs that share one
  int per_node = 1;
  double host_bandwidth = 0;  ///< of all the links of a node together

  double network_bandwidth = 0;  ///< of a node
  double network_latency = 0;
  bool stages = false;  ///< whether messages pass through host memory
};

/// C = A B
struct Task {
  Shape shape;
  Index entry_bytes = 8;
  bool is_complex = false;
  int depth = 0;  ///< of Strassen
};

/// All three matrices have these square blocks, and their first on the first rank.
struct Ranks {
  int rows;
  int cols;
  Index block;
};

/// From pinned host memory. Throws Error where the scheduler would.
double seconds_in_one_process(const Cluster& cluster, const Task& task, int gpus);

/// With the matrices in the processors' own memory.
double seconds_over_ranks(const Cluster& cluster, const Task& task, const Ranks& ranks);

/// The most that a rank holds: its parts of the matrices, panels, messages and Strassen's sums.
double bytes_held(const Cluster& cluster, const Task& task, const Ranks& ranks);

/// By the rank in that row and column, for any depth. The ranks' agreements are not counted.
Index bytes_sent(const Task& task, const Ranks& ranks, int row, int col);

/// The product that the first rank does in the first step.
Shape step_of(const Cluster& cluster, const Task& task, const Ranks& ranks);

}  // namespace lockstep::inspect::scaling
