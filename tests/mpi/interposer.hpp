#pragma once

// Stands between the library and MPI, by MPI's profiling interface. It counts what is sent. With
// LOCKSTEP_MPI_GPU_AWARE=1 it also plays a GPU-aware MPI, on top of one that is not.

#include <cstdint>

namespace lockstep::test {

struct Traffic {
  std::int64_t bytes = 0;
  std::int64_t bytes_from_gpu = 0;
};

/// What this rank has handed to MPI_Isend since the last call.
Traffic take_traffic();

bool plays_gpu_aware_mpi();

}  // namespace lockstep::test
