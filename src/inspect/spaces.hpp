#pragma once

#include <lockstep/core/detail/allocator_of.hpp>
#include <lockstep/flow/detail/tuner.hpp>

#include "inspect/processor.hpp"

namespace lockstep::inspect {

/// A CPU gets `threads`, whatever the space has. The result refers to `space`.
template <class Space>
Processor processor_of(const Space& space, int threads) {
  detail::Queue queue = detail::queue_of(space);
  if (detail::runs_on_host<Space>) queue.threads = threads;
  return Processor(queue, detail::allocator_of(space));
}

/// After so many calls, run_until_done and a Balancer have chosen how to run a loop.
inline constexpr int calls_to_choose = detail::Tuner::longest_search(2) + 2;

}  // namespace lockstep::inspect
