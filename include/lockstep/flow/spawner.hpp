#pragma once

#include <lockstep/flow/detail/uneven/element.hpp>
#include <lockstep/flow/detail/uneven/lane_state.hpp>

namespace lockstep {

/// The second argument of a `step` that makes new elements: spawn(state) adds one to the next
/// generation. In lanes, it adds one for each live lane.
template <class State>
class Spawner {
  using Bank = detail::Bank<detail::Element<detail::PlainState<State>>>;

 public:
  /// For run_until_done. The arrays have an entry for each lane, which may take steps until
  /// `round` reaches its deadline.
  LOCKSTEP_INLINE Spawner(const Bank& bank, const detail::Index* numbers,
                          const detail::Index* deadlines, detail::Index round)
      : bank_(bank), numbers_(numbers), deadlines_(deadlines), round_(round) {}

  LOCKSTEP_FLAT void operator()(const State& state) const {
    using namespace detail;
    if constexpr (LaneState<State>) {
      using Group = typename StateTraits<State>::Real::Group;
      LiveLanes<Group>::keep_across([&] {
        for_each_lane<Group::width>(live_bits<Group>(),
                                    [&](int lane) { add(get_lane(state, lane), lane); });
      });
    } else {
      add(state, 0);
    }
  }

 private:
  LOCKSTEP_FLAT void add(const detail::PlainState<State>& state, int lane) const {
    bank_.add({state, numbers_[lane], deadlines_[lane] - round_});
  }

  const Bank& bank_;
  const detail::Index* numbers_;
  const detail::Index* deadlines_;
  detail::Index round_;
};

}  // namespace lockstep
