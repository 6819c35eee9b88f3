#pragma once

#include <cstddef>
#include <cstdint>

#include <lockstep/flow/detail/control/control.hpp>

namespace lockstep::detail {

/// Lets a loop on a CPU give up its idle lanes, which have no program counters of their own.
///
/// When half of the lanes have been done for a while, the rest save their state and pause: they are
/// dead for the remainder of the kernel. The driver puts new elements in the finished lanes and
/// runs the kernel again, and the paused lanes, which come to the same loop, go on where they were.
/// So only an element's first loop can pause, and only if the element has not written to memory
/// before it.
template <class Base>
struct Refilling : Base {
  using Number = typename Base::Number;
  using Condition = typename Base::Condition;
  static constexpr std::size_t capacity = 16;  ///< a larger state never pauses

  /// A pause costs a replay of the kernel, so a loop first wastes about as much.
  static constexpr int patience = 4;

  Condition paused = false;
  Condition resuming = false;
  Condition may_pause = false;
  std::uint64_t saved[capacity][Base::width] = {};

  /// Prepares the next run of the kernel.
  LOCKSTEP_FLAT void restart(unsigned lanes, bool has_more_elements) {
    Base::begin(lanes);
    per_thread<PausableLoop>().is_running = false;
    overwrite(resuming, paused);
    overwrite(paused, false);
    overwrite(may_pause, has_more_elements);
  }

  template <class... Args>
  LOCKSTEP_FLAT static void write(Refilling& self, const Args&... args) {
    overwrite(self.may_pause, self.may_pause && !self.active());
    Base::write(self, args...);
  }

  template <class State, class Body>
  LOCKSTEP_FLAT static auto repeat(Refilling& self, Site site, int limit, const State& start,
                                   const Body& body) {
    const Condition entering = self.active();
    const bool all_may_pause = !any_lane(entering && !self.may_pause);
    overwrite(self.may_pause, self.may_pause && !entering);
    if constexpr (number_count<LoopResult<State, Number>> > capacity) {
      return Base::repeat(self, site, limit, start, body);
    } else {
      const bool is_nested = per_thread<PausableLoop>().is_running;
      if (!is_nested) per_thread<PausableLoop>() = {true, false};
      LoopResult<State, Number> loop{start, false, 0};
      if (any_lane(entering && self.resuming)) self.restore(loop, entering && self.resuming);
      overwrite(self.resuming, self.resuming && !entering);

      int idle_rounds = 0;
      const Condition unfinished = Base::iterate(self, loop, limit, body, [&](Condition running) {
        idle_rounds += 2 * __builtin_popcount(lane_bits(running)) <= Base::width ? 1 : 0;
        return all_may_pause && idle_rounds > patience &&
               !per_thread<PausableLoop>().has_assigned_outside;
      });
      per_thread<PausableLoop>().is_running = is_nested;
      self.save(loop, unfinished);
      overwrite(self.paused, self.paused || unfinished);
      LiveLanes<typename Number::Group>::park(unfinished.truths);
      return loop;
    }
  }

 private:
  template <class Loop>
  LOCKSTEP_FLAT void save(const Loop& loop, Condition lanes) {
    for_each_lane<Base::width>(lane_bits(lanes), [&](int lane) {
      const auto keep = [&](auto slot, auto number) {
        const auto value = +lane_of(number, lane);
        saved[slot.value][lane] = bit_cast<BitsOf<decltype(value)>>(value);
      };
      for_each_number(keep, loop);
    });
  }

  template <class Loop>
  LOCKSTEP_FLAT void restore(Loop& loop, Condition lanes) const {
    const auto fetch = [&]<class Member>(auto slot, Member& number) {
      using T = decltype(+lane_of(number, 0));
      const auto kept = generate<Like<Number, T>>(
          [&](int lane) { return bit_cast<T>(static_cast<BitsOf<T>>(saved[slot.value][lane])); });
      if constexpr (is_mask<Member>) {
        overwrite(number, blend(lanes, Member(kept != 0), number));
      } else {
        overwrite(number, blend_numbers<Member>(lanes, kept, number));
      }
    };
    for_each_number(fetch, loop);
  }
};

}  // namespace lockstep::detail
