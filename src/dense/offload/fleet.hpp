#pragma once

// A product of host matrices on a list of devices. Each gets a patch of C, and a schedule of its
// own.

#include <algorithm>
#include <vector>

#include "dense/offload/scheduler.hpp"

namespace lockstep::detail::offload {

template <class T>
struct Fleet {
  struct Member {
    const Backend<T>& backend;
    Station& station;  ///< which the caller has entered
  };

  Context<T> host;
  std::vector<Member> members = {};
};

template <class T>
struct Share {
  Processors<T> processors;
  Patch patch;
  Product<T> product;  ///< that gives the patch
  Schedule schedule;
};

/// So that all finish together. A device with nothing to do is left out. Throws Error if a cap is
/// too small.
template <class T>
std::vector<Share<T>> plan(const Fleet<T>& fleet, const Product<T>& product);

template <class T>
double seconds_for(const std::vector<Share<T>>& shares) {
  double longest = 0;
  for (const Share<T>& share : shares) longest = std::max(longest, share.schedule.device_seconds);
  return longest;
}

/// Throws Interruption, or Error if nothing has begun. It also corrects the stations' slowness.
template <class T>
GemmInfo run(const std::vector<Share<T>>& shares);

}  // namespace lockstep::detail::offload
