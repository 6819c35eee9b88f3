#pragma once
#pragma GCC system_header  // as in on_cpu.hpp

// The statements on a GPU, whose hardware masks the threads.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/flow/detail/statements/decisions.hpp>

namespace lockstep::detail {

/// A CPU's jumps leave the innermost LOCKSTEP loop. This finds those that a plain loop has caught.
/// Where there are none, it compiles to nothing.
struct JumpCheck {
  bool is_open = true;
  bool has_jumped = false;

  LOCKSTEP_INLINE void end_iteration() const {
    if (has_jumped) {
      Kokkos::abort("lockstep: a LOCKSTEP_BREAK is in a plain loop; make that a LOCKSTEP_FOR");
    }
  }
};

}  // namespace lockstep::detail

// clang-format off
#define LOCKSTEP_IF(...) if (::lockstep::detail::takes_arm(__VA_ARGS__))
#define LOCKSTEP_FOR(start, condition, ...)                                                       \
  for (::lockstep::detail::JumpCheck lockstep_loop; lockstep_loop.is_open; lockstep_loop.is_open = false) \
    for (start; ::lockstep::detail::goes_on(condition);                                           \
         lockstep_loop.end_iteration() __VA_OPT__(, static_cast<void>((__VA_ARGS__))))
#define LOCKSTEP_BREAK if (!(lockstep_loop.has_jumped = true)) {} else break
#define LOCKSTEP_CONTINUE continue
// clang-format on
