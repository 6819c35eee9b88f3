#pragma once

#include <cstdint>

namespace lockstep::detail {

/// Where work runs: an execution-space instance as code without Kokkos sees it.
struct Queue {
  enum class Kind { host, gpu, other };  ///< a gpu is one of CUDA or HIP, whichever the build has

  Kind kind = Kind::other;
  int threads = 1;            ///< host
  int device = 0;             ///< gpu
  void* stream = nullptr;     ///< gpu
  bool is_capturing = false;  ///< gpu: the work goes into a graph, and runs when that is launched
  std::uint64_t id = 0;       ///< other: work on queues of one id runs in order
};

/// For a routine that must wait for its queue. Throws Error during a capture, which a wait would
/// spoil.
void refuse_capture(const Queue& queue, const char* routine);

}  // namespace lockstep::detail
