#pragma once

// What all controls have in common. Their operations are static and take the control as `self`, so
// that one control can reuse another's operation and still hand its own type to the arms.

#include <cstdint>
#include <type_traits>

#include <lockstep/flow/detail/flow.hpp>
#include <lockstep/flow/detail/uneven/rejoining.hpp>

namespace lockstep::detail {

/// What flow.loop returns.
template <class State, class Number>
struct LoopResult {
  State state;
  Like<Number, bool> converged;
  Like<Number, int> iterations;
};

/// Runs an arm for the lanes that take it.
template <class Control, class Condition, class Arm>
LOCKSTEP_FLAT auto run_masked(Control& self, Condition taken, const Arm& arm) {
  return where(taken, [&] { return run_arm(arm, flow_of(self)); });
}

template <class Kernel, class Control, class Arguments>
LOCKSTEP_FLAT auto run_on_arguments(const Kernel& kernel, Control& control,
                                    const Arguments& arguments) {
  const auto whole = [&](auto flow) LOCKSTEP_FLAT_LINK {
    return arguments.unpack([&](const auto&... each) LOCKSTEP_FLAT_LINK {
      return kernel(flow, std::remove_cvref_t<decltype(each)>(each)...);
    });
  };
  return expression_value(run_arm(whole, flow_of(control)));
}

/// The state of one run of a kernel, on one element for each lane of a Number.
template <class KernelsNumber>
struct ControlBase {
  using Number = KernelsNumber;
  using Condition = Like<Number, bool>;
  static constexpr int width = width_of<Number>;
  static constexpr bool reduces = false;
  static constexpr bool guesses = false;
  static constexpr bool knows_element = true;

  /// The elements' numbers, in halves that are no wider than a float.
  struct Words {
    Like<Number, std::uint32_t> low, high;
  };

  Words element = {};
  bool writes = true;  ///< false in a dry run

  LOCKSTEP_FLAT ControlBase() {}  // NOLINT(*-use-equals-default): nvcc would make it host-only

  /// Starts a run, with one bit for each lane that holds an element.
  LOCKSTEP_FLAT static void begin([[maybe_unused]] unsigned present = 1) {
    if constexpr (is_masked<Number>) LiveLanes<typename Number::Group>::begin(present);
  }

  [[nodiscard]] LOCKSTEP_FLAT static Condition active() {
    if constexpr (is_lanes<Number>) return live_lanes<typename Number::Group>();
    if constexpr (!is_lanes<Number>) return true;
  }

  /// A mask as the control's own kind, whatever was compared.
  template <class AnyCondition>
  LOCKSTEP_FLAT static auto own(AnyCondition condition) {
    return std::conditional_t < is_mask<AnyCondition> && is_mask<Condition>, Condition,
           AnyCondition > (condition);
  }

  template <class AnyCondition>
  LOCKSTEP_FLAT static auto selector(AnyCondition condition) {
    return own(condition);
  }

  template <class Self>
  LOCKSTEP_FLAT static Flow<Shared<Self>> flow(Self& self) {
    return {{&self}};
  }

  template <class Result, class Self, class View, class... Indices>
  LOCKSTEP_FLAT static Result read(Self& self, const View& view, Indices... indices) {
    return gather<Result>(self.active(), view, indices...);
  }

  template <class Self, class Update, class... Args>
  LOCKSTEP_FLAT static void write(Self& self, const char* /*name*/, const Update& update,
                                  const Args&... args) {
    if (self.writes) scatter<width>(update, self.active(), args...);
  }

  template <class Self, class State, class Body>
  LOCKSTEP_FLAT static auto repeat(Self& self, Site /*site*/, int limit, const State& start,
                                   const Body& body) {
    LoopResult<State, Number> loop{start, false, 0};
    iterate(self, loop, limit, body, [](Condition) { return false; });
    return loop;
  }

  /// Goes on until every lane is done, or until pause(running) holds. It returns the lanes
  /// that are not done.
  template <class Self, class State, class Body, class Pause>
  LOCKSTEP_FLAT static Condition iterate(Self& self, LoopResult<State, Number>& loop, int limit,
                                         const Body& body, const Pause& pause) {
    // It does not compile if the state has a plain member, which no mask would protect.
    if constexpr (width > 1) static_cast<void>(blend(self.active(), loop.state, loop.state));
    Condition running = self.active() && loop.iterations < limit;
    Rejoining rejoining;
    while (any_lane(running) && !pause(running)) {
      if constexpr (rejoins<Number>) rejoining.begin_iteration();
      const Condition takes_part = width == 1 ? true : running;
      const Condition done =
          run_masked(self, takes_part, [&](auto inner) { return body(inner, loop.state); });
      overwrite(loop.converged, loop.converged || (takes_part && done));
      overwrite(loop.iterations, loop.iterations + Like<Number, int>(takes_part));
      overwrite(running, running && !loop.converged && loop.iterations < limit);
    }
    rejoining.leave();
    return running;
  }
};

}  // namespace lockstep::detail
