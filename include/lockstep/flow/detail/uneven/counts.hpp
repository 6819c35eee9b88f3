#pragma once

#include <vector>

#include <lockstep/core/detail/allocator_of.hpp>
#include <lockstep/flow/detail/uneven/policy_loop.hpp>

namespace lockstep::detail {

struct AsCount {
  template <class Count>
  LOCKSTEP_INLINE float operator()(Count count) const {
    return static_cast<float>(count) > 0 ? static_cast<float>(count) : 0;
  }
};

/// Runs a loop, and returns what its body has for each position. It waits.
template <class Policy, class Body>
std::vector<float> run_for_counts(const Policy& policy, const Body& body) {
  const auto& space = policy.space();
  refuse_capture(queue_of(space), "profile");
  const PolicyBody<Policy, Body> loop(policy, body);
  std::vector<float> counts(loop.box.grid.size);
  const WorkspaceLease memory(nullptr, queue_of(space), allocator_of(space),
                              sizeof(float) * counts.size());
  auto* const on_space = reinterpret_cast<float*>(memory.data());
  run_policy_loop<AsCount>("Lockstep::profile", space, loop, nullptr, on_space);
  copy_to_host(space, counts.data(), on_space, counts.size());
  return counts;
}

}  // namespace lockstep::detail
