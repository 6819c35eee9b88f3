#pragma once

// From a strategy to a control and a way to launch it.

#include <chrono>
#include <string>
#include <string_view>
#include <type_traits>

#include <lockstep/flow/detail/launch/by_block.hpp>
#include <lockstep/flow/detail/launch/globally.hpp>
#include <lockstep/flow/detail/tuner.hpp>
#include <lockstep/flow/strategies.hpp>

namespace lockstep::detail {

template <Method How, bool Exact, class Space, class AnyJob>
void launch(const std::string& name, const Space& space, const AnyJob& job) {
  using Widest = typename AnyJob::Widest;
  using Single = Lanes<Widest, 1, Exact>;
  using Vector = FullLanes<Exact, Space, AnyJob>;
  // A GPU's hardware skips the arms that no thread of a warp takes.
  using Skipping = std::conditional_t<runs_on_host<Space>, Flattening<Vector, Blending::skipping>,
                                      Branching<Single>>;

  if constexpr (How == Method::branching || How == Method::flattened) {
    run_in_order<InOrderControl<How, Exact, Space, AnyJob>>(name, space, job);
  } else if constexpr (How == Method::flattened_scalar) {
    run_in_order<Flattening<Single, Blending::reduced>>(name, space, job);
  } else if constexpr (How == Method::flattened_arithmetic) {
    run_in_order<Flattening<Vector, Blending::arithmetic>>(name, space, job);
  } else if constexpr (How == Method::skipping) {
    run_in_order<Skipping>(name, space, job);
  } else if constexpr (How == Method::regrouped) {
    run_by_block<Skipping>(name, space, job);
  } else {
    run_globally<Skipping>(name, space, job);
  }
}

/// For one of the tuner's candidates.
template <bool Exact, class Space, class AnyJob>
void launch_candidate(Method method, const std::string& name, const Space& space,
                      const AnyJob& job) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    ((method == Tuner::candidates[I] ? launch<Tuner::candidates[I], Exact>(name, space, job)
                                     : void()),
     ...);
  }(std::make_index_sequence<Tuner::candidates.size()>{});
}

/// Every call does its real work exactly once, so measuring cannot disturb the results.
template <bool Exact, class Space, class AnyJob>
void launch_fastest(std::string_view label, const std::string& name, const Space& space,
                    const AnyJob& job) {
  if (job.grid.size == 0) return;
  static char instance = 0;  // its address tells apart the kernels and spaces that share a label
  const TuningKey key{label, &instance, job.grid.size};
  // Nothing can be timed in a graph, so that keeps the choice of earlier calls.
  const Tuner::Turn turn =
      queue_of(space).is_capturing ? Tuner::Turn{best_so_far(key), false} : next_turn(key);

  if (turn.timed) wait_for(space);
  const auto start = std::chrono::steady_clock::now();
  launch_candidate<Exact>(turn.method, name, space, job);
  if (turn.timed) {
    wait_for(space);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    record_turn(key, turn.method, time.count());
  }
}

}  // namespace lockstep::detail
