#pragma once

#include <mpi.h>

#include <functional>

#include "devices/device.hpp"
#include "inspect/ranks.hpp"

namespace lockstep::perf {

using inspect::communicator_of;

/// MPI, for as long as it lives.
class World {
 public:
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() { MPI_Finalize(); }
};

inline double greatest(double own, MPI_Comm communicator = MPI_COMM_WORLD) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MAX, communicator);
  return own;
}

inline double slowest_of_all(double seconds) { return greatest(seconds); }
inline Index usual_lu_block(bool on_gpu) { return on_gpu ? 1024 : 192; }
inline bool holds_on_all(bool own) { return greatest(own ? 0 : 1) == 0; }

}  // namespace lockstep::perf
