#pragma once

#include <chrono>
#include <string_view>

#include <lockstep/flow/detail/tuner.hpp>
#include <lockstep/flow/strategies.hpp>

namespace lockstep::detail {

/// How a compiler fuses depends on the code around an expression, so the strategies that timing
/// chooses between must not let it.
constexpr Rounding rounding_of(Method method, bool is_exact) {
  return is_exact                      ? Rounding::exact
         : method == Method::autotuned ? Rounding::repeatable
                                       : Rounding::contracted;
}

/// Calls run(strategy) with one of the candidates. Every call does its real work exactly once, so
/// measuring cannot disturb the results.
template <Method... Candidates, class Space, class Run>
void run_fastest(std::string_view label, const Space& space, Index elements, const Run& run) {
  // Its address tells apart the kernels and spaces that share a label.
  static constinit Method candidates[] = {Candidates...};
  const TuningKey key{label, candidates, elements};
  // Nothing can be timed in a graph, so that keeps the choice of earlier calls.
  const Tuner::Turn turn = elements == 0                  ? Tuner::Turn{candidates[0], false}
                           : queue_of(space).is_capturing ? Tuner::Turn{best_so_far(key), false}
                                                          : next_turn(key);

  if (turn.timed) wait_for(space);
  const auto start = std::chrono::steady_clock::now();
  ((turn.method == Candidates ? run(Strategy<Candidates>{}) : void()), ...);
  if (turn.timed) {
    wait_for(space);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    record_turn(key, turn.method, time.count());
  }
}

}  // namespace lockstep::detail
