#pragma once

// Which lanes the running statement is for. Outside all branches, the compiler drops the blends of
// assignments.

#include <lockstep/core/detail/index.hpp>
#include <lockstep/flow/detail/lane_group.hpp>
#include <lockstep/flow/detail/term.hpp>
#include <lockstep/flow/detail/thread_masks.hpp>

namespace lockstep::detail {

template <class Truths>
struct ThreadFlags {
  Truths live;
  Truths assigning;
};

/// For a GPU and for tracing, which need no vectors.
template <class Group, bool OnCpu = (!LOCKSTEP_GPU_PASS && Group::width != traced)>
class LiveLanes {
  using Machine = typename Group::Machine;
  using Truths = typename Machine::Truths;

 public:
  using State = ThreadFlags<Truths>;

  LOCKSTEP_INLINE static State save() {
    if constexpr (is_never_run) return {};
    if constexpr (!is_never_run) return per_thread<State>();
  }
  LOCKSTEP_INLINE static void rejoin([[maybe_unused]] const State& outer) {
    if constexpr (!is_never_run) per_thread<State>() = outer;
  }

  LOCKSTEP_INLINE static void begin(unsigned present) {
    rejoin({Machine::all(present != 0), Machine::all(true)});
  }
  LOCKSTEP_INLINE static void narrow(const State& outer, Truths taken) {
    rejoin({Truths(outer.live & taken), Truths(outer.assigning & taken)});
  }
  LOCKSTEP_INLINE static void assign_everywhere() { rejoin({truths(), Machine::all(true)}); }
  LOCKSTEP_INLINE static void narrow_to_others(const State& outer, Truths taken) {
    narrow(outer, Machine::negate(taken));
  }
  LOCKSTEP_INLINE static void park(Truths lanes) { narrow_to_others(save(), lanes); }

  LOCKSTEP_INLINE static Truths truths() { return save().live; }
  LOCKSTEP_INLINE static unsigned bits() { return Machine::any(truths()) ? 1 : 0; }

  template <class T, class Values>
  LOCKSTEP_INLINE static Values assigned(const Values& before, const Values& value) {
    if constexpr (Group::width == traced) return Machine::blend(save().assigning, value, before);
    if constexpr (Group::width != traced) {
      return save().assigning ? value : before;  // which can fold away
    }
  }

  template <class Function>
  LOCKSTEP_FLAT static void keep_across(const Function& function) {
    function();
  }

 private:
  static constexpr bool is_never_run = LOCKSTEP_GPU_PASS && Group::width == traced;
};

#if !LOCKSTEP_GPU_PASS
template <class Group>
class LiveLanes<Group, true> {
  using Machine = typename Group::Machine;
  using Truths = typename Machine::Truths;
  /// There are only seven mask registers, so one word holds the bits of all vectors.
  using Stored = std::conditional_t<has_mask_registers, unsigned, Truths>;
  static constexpr auto registers =
      static_cast<Registers>(ceil_div(sizeof(typename Machine::Values), simd_bytes));

 public:
  struct State {
    Stored assigning;
    unsigned dead;
  };

  LOCKSTEP_INLINE static State save() { return {assigning(), thread().dead_bits}; }

  /// Starts a run of the kernel, with one bit for each lane that holds an element.
  LOCKSTEP_INLINE static void begin(unsigned present) {
    thread().used = registers;
    set({everywhere(), ~present});
    thread().clear_parked();
  }

  /// Of the lanes that were live before a branch, these leave those that take one of its arms.
  LOCKSTEP_INLINE static void narrow(const State& outer, const Truths& taken) {
    set({Stored(outer.assigning & stored(taken)), outer.dead | ~Machine::bits(taken)});
  }
  LOCKSTEP_INLINE static void narrow_to_others(const State& outer, const Truths& taken) {
    set({Stored(outer.assigning & negate(stored(taken))), outer.dead | Machine::bits(taken)});
  }

  /// For code whose variables are all its own.
  LOCKSTEP_INLINE static void assign_everywhere() { set({everywhere(), thread().dead_bits}); }

  /// Ends a branch.
  LOCKSTEP_INLINE static void rejoin(const State& outer) {
    set({Stored(outer.assigning & negate(parked())), outer.dead | thread().parked_bits});
  }

  LOCKSTEP_INLINE static void park(const Truths& lanes) {
    thread().parked.set(Stored(parked() | stored(lanes)));
    thread().parked_bits |= Machine::bits(lanes);
    narrow_to_others(save(), lanes);
  }

  LOCKSTEP_INLINE static unsigned bits() { return ~thread().dead_bits; }
  LOCKSTEP_INLINE static Truths truths() { return Machine::of_bits(bits()); }

  /// What a variable of type T holds after an assignment.
  template <class T, class Values>
  LOCKSTEP_INLINE static Values assigned(const Values& before, const Values& value) {
    using Own = Register<T, Group::width>;
    const auto lanes = assigning_for<T>();
    if constexpr (std::is_same_v<Values, typename Own::Values>) {
      return Own::blend(lanes, value, before);
    } else {
      return Values((lanes & value) | (Own::negate(lanes) & before));  // a condition's bits
    }
  }

  /// Calls a function that the compiler cannot see into, and tells it that the masks are as they
  /// were.
  template <class Function>
  LOCKSTEP_FLAT static void keep_across(const Function& function) {
    ThreadMasks before;
    before.assign(thread(), registers);
    function();
    thread().assign(before, registers);
  }

 private:
  LOCKSTEP_INLINE static ThreadMasks& thread() { return per_thread<ThreadMasks>(); }

  LOCKSTEP_INLINE static Stored assigning() { return thread().assigning.template get<Stored>(); }
  LOCKSTEP_INLINE static Stored parked() { return thread().parked.template get<Stored>(); }
  LOCKSTEP_INLINE static void set(const State& state) {
    thread().assigning.set(state.assigning);
    thread().dead_bits = state.dead;
  }

  LOCKSTEP_INLINE static Stored stored(const Truths& truths) {
    if constexpr (has_mask_registers) return Machine::bits(truths);
    if constexpr (!has_mask_registers) return truths;
  }
  template <class T, class Own = Register<T, Group::width>>
  LOCKSTEP_INLINE static typename Own::Truths assigning_for() {
    if constexpr (has_mask_registers) {
      return Own::of_bits(assigning());
    } else {
      return Own::template convert_truths<typename Group::Widest>(assigning());
    }
  }
  LOCKSTEP_INLINE static Stored negate(const Stored& lanes) {
    if constexpr (has_mask_registers) return ~lanes;
    if constexpr (!has_mask_registers) return Machine::negate(lanes);
  }
  LOCKSTEP_INLINE static Stored everywhere() { return negate(Stored{}); }
};
#endif

}  // namespace lockstep::detail
