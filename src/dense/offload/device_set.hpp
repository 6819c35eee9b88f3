#pragma once

// A product of host matrices on a list of devices. Each gets a patch of C, and a plan of its
// own.

#include <algorithm>
#include <vector>

#include "dense/offload/scheduler.hpp"

namespace lockstep::detail::offload {

template <class T>
struct DeviceSet {
  struct Member {
    const Backend<T>& backend;
    DeviceState& state;  ///< which the caller has entered
  };

  Context<T> host;
  std::vector<Member> members = {};
};

template <class T>
struct Share {
  Processors<T> processors;
  Patch patch;
  Product<T> product;  ///< that gives the patch
  DevicePlan device_plan;
};

/// So that all finish together. A device with nothing to do is left out. Throws Error if a cap is
/// too small.
template <class T>
std::vector<Share<T>> plan(const DeviceSet<T>& device_set, const Product<T>& product);

template <class T>
double seconds_for(const std::vector<Share<T>>& shares) {
  double longest = 0;
  for (const Share<T>& share : shares) {
    longest = std::max(longest, share.device_plan.device_seconds);
  }
  return longest;
}

/// Throws Interruption, or Error if nothing has begun. It also updates each TimeCorrection.
template <class T>
GemmInfo run(const std::vector<Share<T>>& shares);

}  // namespace lockstep::detail::offload
