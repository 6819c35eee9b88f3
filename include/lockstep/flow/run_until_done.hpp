#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <lockstep/flow/detail/uneven/generations.hpp>
#include <lockstep/flow/spawner.hpp>
#include <lockstep/flow/until_done_options.hpp>

namespace lockstep {

/// For each i below `count`, and in any order:
///
///   auto state = work.start(i);
///   while (!work.step(state)) {}
///   work.finish(i, state);
///
/// A lane whose element is done takes the next one. docs/guides/uneven-loops.md is the guide.
///
/// It waits for `space` only if `step` takes a Spawner, or if there is a limit on steps. It then
/// throws Error if the spawned elements do not fit, and UnfinishedElements if some reach the limit.
template <detail::ExecutionSpace Space, class Work>
void run_until_done(std::string_view label, const Space& space, std::int64_t count,
                    const Work& work, const UntilDoneOptions& options = {}) {
  using namespace detail;
  if constexpr (!requires { work.start(count); }) {
    static_assert(
        !std::is_same_v<Work, Work>,
        "lockstep::run_until_done: the work needs a const start(i), which returns a state");
  } else if constexpr (!TakesSteps<Work, StateOf<Work>> && !Spawns<Work, StateOf<Work>>) {
    static_assert(!std::is_same_v<Work, Work>,
                  "lockstep::run_until_done: the work needs a const step(state), which returns "
                  "whether the element is done");
  } else if constexpr (!requires(StateOf<Work>& state) { work.finish(count, state); }) {
    static_assert(!std::is_same_v<Work, Work>,
                  "lockstep::run_until_done: the work needs a const finish(i, state)");
  } else if constexpr (!std::is_trivially_copyable_v<StateOf<Work>>) {
    static_assert(!std::is_same_v<Work, Work>,
                  "lockstep::run_until_done: the state must be trivially copyable; keep Views in "
                  "the work, and indices in the state");
  } else {
    run_generations(label, space, count, work, options);
  }
}

}  // namespace lockstep
