#pragma once

// Runs each schedule on a group of workers. One drives the device, some move tiles, and the rest
// compute the CPU's share. Each waits for its own work, so the overlap needs no events, and a
// product may wait for its stream without holding up the transfers.

#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/core/error.hpp>

#include "dense/offload/device_state.hpp"
#include "dense/offload/schedule.hpp"

namespace lockstep::detail::offload {

/// What a failure leaves of the result.
struct FailureState {
  bool has_written = false;
  std::vector<Patch> undone;  ///< which are as they were
  std::vector<Patch> spoilt;  ///< which may be half written
};

/// A failure after the work has begun.
class Interruption : public Error, public FailureState {
 public:
  Interruption(const std::string& cause, FailureState outcome)
      : Error(cause + (outcome.has_written ? "; part of the result has been written" : "")),
        FailureState(std::move(outcome)) {}
};

struct ThreadCounts {
  int threads;
  int movers;

  /// Pinned memory needs a thread for each direction, and staging all that there are.
  static ThreadCounts of(int threads, bool stages);

  [[nodiscard]] int helpers() const { return threads - 1 - movers; }
};

/// Whether the matrix goes through the pinned buffers.
bool is_staged(const Link& link, const Box& matrix, const Offload& strategies);

struct Assignment {
  DeviceState& state;
  ThreadCounts thread_counts;
  const Schedule& schedule;
  std::byte* device_memory;
  std::function<void(const Step&)> compute;  ///< queues it on the compute stream

  std::vector<Patch> cpu_share = {};
  std::function<void(const Patch&)> compute_on_cpu = {};  ///< on the calling thread alone
  Patch place = {};  ///< in the whole result, of the part that the other patches refer to
};

/// From the start until each side had finished.
struct FinishTimes {
  double device = 0;
  double cpu = 0;
};

/// All at once. Throws Interruption when nothing is running any more.
std::vector<FinishTimes> run(std::span<const Assignment> assignments, const Offload& strategies);

}  // namespace lockstep::detail::offload
