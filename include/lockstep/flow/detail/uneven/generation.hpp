#pragma once

// The elements that one launch of run_until_done goes through, as every schedule sees them.

#include <type_traits>
#include <utility>

#include <lockstep/flow/spawner.hpp>

namespace lockstep::detail {

template <class Work>
using StateOf = std::remove_cvref_t<decltype(std::declval<const Work&>().start(Index{}))>;

template <class Work, class State>
concept Spawns =
    requires(const Work& work, State& state, Spawner<State>& spawn) { work.step(state, spawn); };

template <class Work, class State>
concept TakesSteps = requires(const Work& work, State& state) { work.step(state); };

template <class Work>
concept HasKinds = requires(const Work& work, const StateOf<Work>& state) { work.kind(state); };

template <class AnyWork>
struct Generation {
  using Work = AnyWork;
  using State = StateOf<Work>;
  static constexpr bool spawns = Spawns<Work, State>;
  static constexpr bool always_refills = HasKinds<Work>;

  Work work;
  Index size;
  Index most_steps;
  const Uninitialised<Element<State>>* waiting =
      nullptr;  ///< null for the elements that the call starts
  Bank<Element<State>> spawned = {};
  Bank<Index> unfinished = {};
  Index* claimed = nullptr;  ///< how many positions a GPU's threads have taken

  /// For a derived type to hide. The schedule by kind does not ask.
  LOCKSTEP_INLINE static constexpr bool skips(Index /*position*/) { return false; }

  [[nodiscard]] LOCKSTEP_FLAT Element<State> start(Index position) const {
    if constexpr (spawns) {
      if (waiting != nullptr) return waiting[position].value;
    }
    return {work.start(position), position, most_steps};
  }

  /// One step, of an element or of lanes. The other arguments are a Spawner's.
  template <class AnyState>
  LOCKSTEP_FLAT auto step(AnyState& state, [[maybe_unused]] const Index* numbers,
                          [[maybe_unused]] const Index* deadlines,
                          [[maybe_unused]] Index round) const {
    if constexpr (spawns) {
      Spawner<AnyState> spawn(spawned, numbers, deadlines, round);
      return work.step(state, spawn);
    } else {
      return work.step(state);
    }
  }

  template <class Count>
  struct Advance {
    Count steps;
    bool is_done;
  };

  /// Takes steps until the element is done, but no more than `most`.
  template <class Count>
  LOCKSTEP_FLAT Advance<Count> advance(Element<State>& element, Count most) const {
    const auto allowed = static_cast<Count>(lesser(most, element.steps_left));
    Advance<Count> result{0, false};
    // Were steps unrolled, the compiler could fuse across them, and bits would follow the schedule.
    LOCKSTEP_KEEP_LOOP
    while (!result.is_done && result.steps < allowed) {
      result.is_done = step(element.state, &element.number, &element.steps_left, ++result.steps);
    }
    element.steps_left -= result.steps;
    return result;
  }

  LOCKSTEP_FLAT void end(Element<State>& element, bool is_done) const {
    if (is_done) work.finish(element.number, element.state);
    if (!is_done) unfinished.add(element.number);
  }
};

}  // namespace lockstep::detail
