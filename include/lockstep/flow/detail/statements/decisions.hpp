#pragma once

// What a statement makes of a condition that differs between elements.

#include <cstdint>
#include <type_traits>

#include <lockstep/flow/detail/operators.hpp>
#include <lockstep/flow/detail/path.hpp>

namespace lockstep::detail {

/// For an element whose numbers mean nothing. Its loops then end, whatever they wait for.
LOCKSTEP_INLINE bool toss_coin() {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  const auto count = static_cast<std::uint32_t>(clock64());
#else
  struct Tosses {
    std::uint32_t count;
  };
  const std::uint32_t count = ++per_thread<Tosses>().count;
#endif
  return (count * count * 0x9E37'79B9U) >> 31 != 0;
}

/// The first decisions of a probe's statements, as a descent through a binary tree whose nodes are
/// numbered from left to right.
template <class Group>
class Decisions {
  using Node = Lanes<BitsOf<typename Group::Widest>, Group>;

 public:
  LOCKSTEP_INLINE static void begin() {
    set(path_count);
    per_thread<State>().is_guessing = false;
    per_thread<State>().has_ended = false;
  }

  /// At a loop. As no later decision counts, the compiler can drop it from the probe.
  LOCKSTEP_INLINE static void end() { per_thread<State>().has_ended = true; }

  LOCKSTEP_INLINE static void record(const MaskOf<Group>& taken) {
    if (per_thread<State>().has_ended) return;
    const Node node = get();
    const Node step = (node & -node) >> 1;
    set(Node::blend(live_lanes<Group>(), Node::blend(taken, node - step, node + step), node));
  }

  /// Below path_count.
  LOCKSTEP_INLINE static Node path() {
    const Node node = get();
    return (node & (node - 1)) >> 1;
  }

  /// From here on, the kernel computes with the zeros that a probe's branches and loops yield.
  LOCKSTEP_INLINE static void start_guessing() { per_thread<State>().is_guessing = true; }
  LOCKSTEP_INLINE static bool is_guessing() { return per_thread<State>().is_guessing; }

 private:
  struct State {
    std::conditional_t<LOCKSTEP_GPU_PASS, std::uint8_t, typename Node::Values> node;
    bool is_guessing;
    bool has_ended;
  };

  LOCKSTEP_INLINE static Node get() { return Node::of(per_thread<State>().node); }
  LOCKSTEP_INLINE static void set(const Node& node) { per_thread<State>().node = node.values; }
};

/// Whether the thread runs on numbers that mean nothing: in a probe, or on a GPU in an arm of
/// flow.branch that it does not take. A CPU's masks cover the latter.
template <class Group>
LOCKSTEP_INLINE bool has_no_data() {
  bool result = false;
  if constexpr (Group::purpose == Purpose::probe) result = Decisions<Group>::is_guessing();
  if constexpr (LOCKSTEP_GPU_PASS && Group::is_masked) result |= !any_lane(live_lanes<Group>());
  return result;
}

/// The lanes for the first arm of a LOCKSTEP_IF. It is a bool where elements jump.
template <class Condition>
LOCKSTEP_INLINE auto takes_arm(Condition condition) {
  const auto truth = as_condition(condition);
  if constexpr (is_masked<decltype(truth)>) {
    using Group = typename decltype(truth)::Group;
    const MaskOf<Group> taken =
        has_no_data<Group>() ? MaskOf<Group>(toss_coin()) : MaskOf<Group>(truth);
    if constexpr (Group::purpose == Purpose::probe) Decisions<Group>::record(taken);
    if constexpr (LOCKSTEP_GPU_PASS) return any_lane(taken);
    if constexpr (!LOCKSTEP_GPU_PASS) return taken;
  } else {
    return any_lane(truth);
  }
}

/// The lanes for a loop's next iteration, likewise.
template <class Condition>
LOCKSTEP_INLINE auto goes_on(Condition condition) {
  const auto truth = as_condition(condition);
  if constexpr (is_masked<decltype(truth)>) {
    using Group = typename decltype(truth)::Group;
    if constexpr (Group::purpose == Purpose::probe) Decisions<Group>::end();
    const MaskOf<Group> running = MaskOf<Group>(truth) && !has_no_data<Group>();
    if constexpr (LOCKSTEP_GPU_PASS) return any_lane(running);
    if constexpr (!LOCKSTEP_GPU_PASS) return running;
  } else {
    return any_lane(truth);
  }
}

}  // namespace lockstep::detail
