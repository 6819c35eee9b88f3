#pragma once

// What all launchers do on a CPU.

#include <cfenv>
#include <string>
#include <type_traits>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/flow/detail/members.hpp>

namespace lockstep::detail {

/// Lanes also compute what they do not need, and that must neither trap nor leave flags. The work
/// in its scope must be out of line, so that none of it is moved across the change.
class QuietArithmetic {
 public:
  QuietArithmetic(const QuietArithmetic&) = delete;
  QuietArithmetic& operator=(const QuietArithmetic&) = delete;

#if defined(__x86_64__) && !LOCKSTEP_GPU_PASS
  // The C library also saves the x87's state, which takes longer than a short row of a mesh.
  QuietArithmetic() {
    constexpr unsigned no_traps = 0x1F80;
    if ((callers_ & no_traps) != no_traps) __builtin_ia32_ldmxcsr(callers_ | no_traps);
  }
  ~QuietArithmetic() {
    if (__builtin_ia32_stmxcsr() != callers_) __builtin_ia32_ldmxcsr(callers_);
  }

 private:
  unsigned callers_ = __builtin_ia32_stmxcsr();
#else
  QuietArithmetic() { std::feholdexcept(&callers_); }
  ~QuietArithmetic() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_{};
#endif
};

template <class Thread = ThreadMasks>
struct LaneScope {
  QuietArithmetic quiet;
  MaskScope<Thread> masks;
};

/// Hold this around a thread's work on a kernel's numbers.
template <class Number>
using ScopeFor = std::conditional_t<Varying<Number>, LaneScope<>, Nothing>;

/// A CPU thread takes at most this many elements at a time.
inline constexpr Index stretch = 2048;

/// So that every thread gets about as many stretches, each of whole rows of lanes.
inline Index stretch_length(Index size, Index threads) {
  constexpr Index grain = 32;
  if (size == 0) return stretch;
  const Index stretches = round_up(ceil_div(size, stretch), threads);
  return round_up(ceil_div(size, stretches), grain);
}

/// Calls work(first, last) for each stretch of a range.
template <class Number, class Space, class Work>
void for_each_stretch(const std::string& name, const Space& space, Index size, const Work& work) {
  const Index length = stretch_length(size, space.concurrency());
  for_each_index(name, space, ceil_div(size, length), [=](Index task) {
    [[maybe_unused]] const ScopeFor<Number> scope;
    work(task * length, lesser(size, (task + 1) * length));
  });
}

}  // namespace lockstep::detail
