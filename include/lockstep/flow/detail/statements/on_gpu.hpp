#pragma once
#pragma GCC system_header  // as in on_cpu.hpp

// The statements on a GPU, whose hardware masks the threads.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/flow/detail/statements/decisions.hpp>
#include <lockstep/flow/detail/uneven/rejoining.hpp>

namespace lockstep::detail {

struct GpuLoop {
  bool is_open = true;
  bool has_jumped = false;
  Rejoining rejoining;

  template <class Condition>
  LOCKSTEP_INLINE bool iterates(Condition condition) {
    if (!goes_on(condition)) return false;
    if constexpr (rejoins<Condition>) rejoining.begin_iteration();
    return true;
  }

  /// A CPU's jumps leave the innermost LOCKSTEP loop. This finds those that a plain loop has
  /// caught. Where there are none, it compiles to nothing.
  LOCKSTEP_INLINE void end_iteration() const {
    if (has_jumped) {
      Kokkos::abort("lockstep: a LOCKSTEP_BREAK is in a plain loop; make that a LOCKSTEP_FOR");
    }
  }

  LOCKSTEP_INLINE void close() {
    rejoining.leave();
    is_open = false;
  }
};

}  // namespace lockstep::detail

// clang-format off
#define LOCKSTEP_IF(...) if (::lockstep::detail::takes_arm(__VA_ARGS__))
#define LOCKSTEP_FOR(start, condition, ...)                                                       \
  for (::lockstep::detail::GpuLoop lockstep_loop; lockstep_loop.is_open; lockstep_loop.close())   \
    for (start; lockstep_loop.iterates(condition);                                                \
         lockstep_loop.end_iteration() __VA_OPT__(, static_cast<void>((__VA_ARGS__))))
#define LOCKSTEP_BREAK if (!(lockstep_loop.has_jumped = true)) {} else break
#define LOCKSTEP_CONTINUE continue
// clang-format on
