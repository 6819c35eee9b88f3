#pragma once

// The plan for a product of host matrices on one device, and on the threads that serve it.

#include <vector>

#include <lockstep/dense/detail/contract/context.hpp>

#include "dense/offload/workers.hpp"

namespace lockstep::detail::offload {

template <class T>
struct Processors {
  Context<T> host;  ///< with this device's share of the threads, and its cap
  const Backend<T>& device;
  DeviceState& state;  ///< which the caller has entered
};

struct DevicePlan {
  Shape tile = {};
  Schedule schedule = {};
  Index engine_bytes = 0;  ///< for the device's engine, after the schedule's slots
  bool stages = false;
  ThreadCounts thread_counts = {};
  std::vector<Patch> cpu_share = {};

  // Predictions, before the device's time correction is applied.
  double device_seconds = 0;
  double share_seconds = 0;
};

/// Throws Error if the cap is too small.
template <class T>
DevicePlan plan(const Processors<T>& processors, const Product<T>& product);

/// A step of `whole`, on tiles in the device's memory.
template <class T>
Product<T> product_at(std::byte* memory, const Step& step, const Product<T>& whole) {
  const auto at = [&](const Slot& slot) {
    return memory == nullptr ? nullptr : reinterpret_cast<T*>(memory + slot.offset);
  };
  const Target<T>& c = whole.c.blocks[0];
  return {step.shape, Sum<T>::of(at(step.a), step.a.strides, whole.a.conjugated),
          Sum<T>::of(at(step.b), step.b.strides, whole.b.conjugated),
          Targets<T>::of(at(step.c), step.c.strides, c.alpha, step.is_first ? c.beta : T(1))};
}

/// For the product of one tile.
GemmOptions without_offload(GemmOptions options);

/// The caller's cap, or else the device's.
Index cap_for(const DeviceState& state, const Offload& offload);

}  // namespace lockstep::detail::offload
