#pragma once

// A product of host matrices on one device and the CPU: the plan, and its run.

#include <optional>
#include <vector>

#include "dense/offload/crew.hpp"

namespace lockstep::detail::offload {

template <class T>
struct Processors {
  const RatedEngine<T>& cpu;
  Queue host_queue;
  Allocator host_allocator;
  const RatedEngine<T>& device;
  Station& station;  ///< which the caller has entered
};

struct Schedule {
  Shape tile = {};
  Timetable timetable = {};
  Index engine_bytes = 0;  ///< for the device's engine, after the timetable's slots
  Index cap = 0;
  bool stages = false;
  Roles roles = {};
  std::vector<Patch> cpu_share = {};

  // Predictions, before the station's slowness is applied.
  double device_seconds = 0;
  double share_seconds = 0;
};

/// Throws Error if the cap is too small.
template <class T>
Schedule plan(const Processors<T>& processors, const Product<T>& product,
              const GemmOptions& options);

/// Throws Interruption, or Error if nothing has begun. It also corrects the station's slowness.
template <class T>
GemmInfo run(const Processors<T>& processors, const Product<T>& product, const GemmOptions& options,
             const Schedule& schedule);

/// The part of a product that gives a patch of C.
template <class T>
Product<T> part_of(const Product<T>& product, const Patch& patch) {
  return {{patch.rows, patch.cols, product.shape.k},
          product.a.from(patch.row, 0),
          product.b.from(0, patch.col),
          product.c.from(patch.row, patch.col)};
}

/// The caller's cap, or else the station's.
Index cap_for(const Station& station, const Offload& offload);

/// Gives a device's engine the memory at `room`, and nothing else. The result refers to `room`.
Allocator allocator_within(const std::span<std::byte>& room);

}  // namespace lockstep::detail::offload
