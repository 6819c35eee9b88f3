#pragma once

#include <cstdint>

namespace lockstep::detail {

/// Where work runs: an execution-space instance as code without Kokkos sees it.
struct Queue {
  enum class Kind { host, gpu, other };  ///< a gpu is one of CUDA or HIP, whichever the build has

  Kind kind = Kind::other;
  int threads = 1;         ///< host
  int device = 0;          ///< gpu
  void* stream = nullptr;  ///< gpu

  /// Work on queues of one kind and id runs in order, so they can share memory without a wait.
  std::uint64_t id = 0;
};

}  // namespace lockstep::detail
