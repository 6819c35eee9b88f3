#pragma once

// Runs a timetable on a team of threads. One drives the device, some move tiles, and the rest
// compute the CPU's share. Each waits for its own work, so the overlap needs no events, and a
// product may wait for its stream without holding up the transfers.

#include <functional>
#include <string>
#include <vector>

#include <lockstep/core/error.hpp>

#include "dense/offload/station.hpp"
#include "dense/offload/timetable.hpp"

namespace lockstep::detail::offload {

/// A failure after the work has begun.
class Interruption : public Error {
 public:
  using Error::Error;

  bool has_written = false;
  std::vector<Patch> undone;  ///< of the result, which are as they were
  std::vector<Patch> spoilt;  ///< which may be half written
};

struct Roles {
  int threads;
  int movers;

  /// Pinned memory needs a thread for each direction, and staging all that there are.
  static Roles of(int threads, bool stages);

  [[nodiscard]] int helpers() const { return threads - 1 - movers; }
};

/// Whether the matrix goes through the pinned buffers.
bool is_staged(const Link& link, const Box& matrix, const Offload& strategies);

struct Assignment {
  const Timetable& timetable;
  std::byte* device_memory;
  std::function<void(const Step&)> compute;  ///< queues it on the compute stream

  std::vector<Patch> cpu_share = {};
  std::function<void(const Patch&)> compute_on_cpu = {};  ///< on the calling thread alone
};

/// From the start until each side had finished.
struct Finish {
  double device = 0;
  double cpu = 0;
};

/// Throws Interruption once nothing is running any more.
Finish run(Station& station, const Assignment& assignment, const Offload& strategies, Roles roles);

}  // namespace lockstep::detail::offload
