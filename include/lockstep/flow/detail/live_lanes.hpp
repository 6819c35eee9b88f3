#pragma once

// Which lanes the running statement is for. A thread keeps that beside its stack, so that
// assignment and helper functions need no argument for it. Once a kernel is inlined, the compiler
// holds the masks in registers, and drops the blends outside all branches.

#include <cstdint>

#include <lockstep/flow/detail/lane_group.hpp>
#include <lockstep/flow/detail/term.hpp>

namespace lockstep::detail {

/// Each thread's own T. On a GPU it starts undefined.
template <class T>
LOCKSTEP_INLINE T& per_thread() {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  __shared__ T of_block[1024];
  return of_block[threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)];
#else
  // In a shared library, any other model would call a function for each access. nvcc drops the
  // attribute from a thread_local, and `__thread` from a variable template.
  static __thread T own __attribute__((tls_model("initial-exec"))) = {};
  return own;
#endif
}

/// A CPU thread's masks. They have no type of lanes, so a loop whose condition is plain can work on
/// them too. Files with other vector sizes get their own.
template <int Bytes>
struct ThreadMasksOf {
  using Vectors = typename Register<std::int64_t, Bytes / 4>::Truths;

  Vectors kept;        ///< the lanes that assignment leaves alone: outside all branches, none
  unsigned dead;       ///< one bit for each lane that takes no part, spare ones included
  unsigned parked;     ///< those that stay dead after their arm, as they have left an iteration
  int inspected_arms;  ///< the open ones of a profile or a trace, which no jump may leave
};
using ThreadMasks = ThreadMasksOf<simd_bytes>;

template <class Truths>
struct ThreadFlags {
  Truths live;
  Truths assigns;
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
    rejoin({Truths(outer.live & taken), Truths(outer.assigns & taken)});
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
    if constexpr (Group::width == traced) return Machine::blend(save().assigns, value, before);
    if constexpr (Group::width != traced) {
      return save().assigns ? value : before;  // which can fold away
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
  using Vectors = ThreadMasks::Vectors;

 public:
  struct State {
    Truths kept;
    unsigned dead;
  };

  LOCKSTEP_INLINE static State save() { return {kept(), thread().dead}; }

  /// Starts a run of the kernel, with one bit for each lane that holds an element.
  LOCKSTEP_INLINE static void begin(unsigned present) {
    set({Machine::all(false), ~present});
    thread().parked = 0;
  }

  /// Of the lanes that were live before a branch, these leave those that take one of its arms.
  LOCKSTEP_INLINE static void narrow(const State& outer, const Truths& taken) {
    set({Truths(outer.kept | Machine::negate(taken)), outer.dead | ~Machine::bits(taken)});
  }
  LOCKSTEP_INLINE static void narrow_to_others(const State& outer, const Truths& taken) {
    set({Truths(outer.kept | taken), outer.dead | Machine::bits(taken)});
  }

  /// For code whose variables are all its own.
  LOCKSTEP_INLINE static void assign_everywhere() { set({Machine::all(false), thread().dead}); }

  /// Ends a branch.
  LOCKSTEP_INLINE static void rejoin(const State& outer) {
    const unsigned parked = thread().parked;
    set(outer);
    if (parked != 0) set({Truths(outer.kept | from_bits(parked)), outer.dead | parked});
  }

  LOCKSTEP_INLINE static void park(const Truths& lanes) {
    thread().parked |= Machine::bits(lanes);
    narrow_to_others(save(), lanes);
  }

  LOCKSTEP_INLINE static unsigned bits() { return ~thread().dead; }
  LOCKSTEP_INLINE static Truths truths() { return from_bits(bits()); }

  /// What a variable of type T holds after an assignment.
  template <class T, class Values>
  LOCKSTEP_INLINE static Values assigned(const Values& before, const Values& value) {
    using Own = Register<T, Group::width>;
    const auto lanes = Own::template convert_truths<typename Group::Widest>(kept());
    if constexpr (std::is_same_v<Values, bool>) return (lanes & before) | (!lanes & value);
    if constexpr (!std::is_same_v<Values, bool>) return Own::blend(lanes, before, value);
  }

  /// Calls a function that the compiler cannot see into, and tells it that the masks are as they
  /// were.
  template <class Function>
  LOCKSTEP_FLAT static void keep_across(const Function& function) {
    const State before = save();
    const unsigned parked = thread().parked;
    function();
    set(before);
    thread().parked = parked;
  }

 private:
  LOCKSTEP_INLINE static ThreadMasks& thread() { return per_thread<ThreadMasks>(); }

  LOCKSTEP_INLINE static Truths kept() {
    if constexpr (Group::width == 1) return thread().kept.low[0] != 0;
    if constexpr (sizeof(Truths) == sizeof(Vectors)) return bit_cast<Truths>(thread().kept);
    if constexpr (sizeof(Truths) == sizeof(Vectors) / 2) return bit_cast<Truths>(thread().kept.low);
  }
  LOCKSTEP_INLINE static void set(const State& state) {
    Vectors& to = thread().kept;
    if constexpr (Group::width == 1) {
      to.low = Register<std::int64_t, simd_bytes / 8>::all(state.kept);
    }
    if constexpr (sizeof(Truths) == sizeof(Vectors)) to = bit_cast<Vectors>(state.kept);
    if constexpr (sizeof(Truths) == sizeof(Vectors) / 2) {
      to.low = bit_cast<Vectors::Half>(state.kept);
    }
    thread().dead = state.dead;
  }
  LOCKSTEP_INLINE static Truths from_bits(unsigned lanes) {
    return truths_of_bits<typename Group::Widest, Group::width>(lanes);
  }
};
#endif

/// Hold this around kernels on a CPU: whatever follows them must find its own lanes live.
template <class Thread = ThreadMasks>
class MaskScope {
 public:
  MaskScope() = default;
  MaskScope(const MaskScope&) = delete;
  MaskScope& operator=(const MaskScope&) = delete;
  ~MaskScope() { per_thread<Thread>() = before_; }

 private:
  Thread before_ = per_thread<Thread>();
};

}  // namespace lockstep::detail
