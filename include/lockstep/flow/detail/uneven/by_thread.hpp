#pragma once

// run_until_done on a CPU: each thread runs one element at a time, or one in each SIMD lane.

#include <concepts>
#include <limits>
#include <string>
#include <type_traits>

#include <lockstep/flow/detail/launch/on_cpu.hpp>
#include <lockstep/flow/detail/uneven/generation.hpp>
#include <lockstep/flow/detail/uneven/on_threads.hpp>

namespace lockstep::detail {

/// Two registers hide the latency of a step. Which elements share them depends on timing, so
/// nothing may be fused.
template <class State, class T = typename StateTraits<State>::Real>
using LanesFor =
    Lanes<T,
          LaneGroup<T, 2 * simd_bytes / int{sizeof(T)}, Rounding::repeatable, true, Purpose::loop>>;

template <class State>
using InLanesOf = typename StateTraits<State>::template With<LanesFor<State>>;

template <class Work, class States>
concept GivesMask = is_mask<decltype(std::declval<const Work&>().step(std::declval<States&>()))> ||
                    is_mask<decltype(std::declval<const Work&>().step(
                        std::declval<States&>(), std::declval<Spawner<States>&>()))>;

/// A step that is no template is never offered lanes, which its state might refuse to hold.
template <class Work, class State = StateOf<Work>>
concept WrittenForLanes =
    !requires { &Work::step; } && std::is_aggregate_v<State> &&
    std::floating_point<typename StateTraits<State>::Real> && GivesMask<Work, InLanesOf<State>>;

template <class AnyGeneration>
[[gnu::noinline, gnu::flatten]] void run_one_by_one(const AnyGeneration& __restrict generation,
                                                    Span span) {
  for (Index position = span.first; position < span.last; ++position) {
    if (generation.skips(position)) continue;
    auto element = generation.start(position);
    generation.end(element, generation.advance(element, element.steps_left).is_done);
  }
}

/// All lanes take a step in each round, and one whose element has ended takes the next.
template <class AnyGeneration>
[[gnu::noinline, gnu::flatten]] void refill_lanes(const AnyGeneration& __restrict generation,
                                                  WorkShares::Worker& worker) {
  using State = typename AnyGeneration::State;
  using Group = typename LanesFor<State>::Group;
  constexpr int width = Group::width;
  constexpr Index never = std::numeric_limits<Index>::max();

  InLanesOf<State> states{};
  Index numbers[width] = {};
  Index deadlines[width] = {};
  Index round = 0;
  Index soonest = never;  // no deadline is earlier
  unsigned busy = 0;
  const auto end = [&](unsigned lanes, bool is_done) {
    busy &= ~lanes;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = lowest_bit(lanes);
      Element<State> element{get_lane(states, lane), numbers[lane], 0};
      generation.end(element, is_done);
    }
  };

  for (Span own = worker.next(); busy != 0 || !own.is_empty();) {
    for (unsigned idle = first_lanes(width) & ~busy; idle != 0 && !own.is_empty();) {
      const Index position = own.first++;
      if (own.is_empty()) own = worker.next();
      if (generation.skips(position)) continue;
      const int lane = lowest_bit(idle);
      const Element<State> element = generation.start(position);
      put_lane(states, lane, element.state);
      numbers[lane] = element.number;
      deadlines[lane] = round + lesser(element.steps_left, never - round);
      soonest = lesser(soonest, deadlines[lane]);
      busy |= 1U << lane;
      idle &= idle - 1;
    }
    if (busy == 0) return;

    unsigned done = 0;
    while (done == 0 && round < soonest) {
      LiveLanes<Group>::begin(busy);
      done = busy & lane_bits(generation.step(states, numbers, deadlines, ++round));
    }
    end(done, true);

    if (round >= soonest) [[unlikely]] {
      soonest = never;
      unsigned overdue = 0;
      for (int lane = 0; lane < width; ++lane) {
        if (deadlines[lane] > round) soonest = lesser(soonest, deadlines[lane]);
        if (deadlines[lane] <= round) overdue |= 1U << lane;
      }
      end(busy & overdue, false);
    }
  }
}

/// One thread's part.
template <class AnyGeneration>
void run_share(const AnyGeneration& generation, WorkShares::Worker& worker) {
  if constexpr (WrittenForLanes<typename AnyGeneration::Work>) {
    const LaneScope<> scope;
    refill_lanes(generation, worker);
  } else {
    for (Span span = worker.next(); !span.is_empty(); span = worker.next()) {
      run_one_by_one(generation, span);
    }
  }
}

template <class Space, class AnyGeneration>
void run_by_thread(const std::string& name, const Space& space, const AnyGeneration& generation) {
  on_each_thread(name, space, generation.size, WorkDistribution::by_share,
                 [&](WorkShares::Worker& worker) { run_share(generation, worker); });
}

}  // namespace lockstep::detail
