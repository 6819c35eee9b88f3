#pragma once
#pragma GCC system_header  // nested loops shadow each other's variables on purpose

// The statements on a CPU. A LOCKSTEP_IF is a loop there, which would catch a plain `break` or
// `continue`, so LOCKSTEP_BREAK and LOCKSTEP_CONTINUE go to labels.

#include <lockstep/flow/detail/statements/loop.hpp>
#include <lockstep/flow/detail/statements/loop_numbers.inc>

#define LOCKSTEP_JOIN_NOW(a, b) a##b
#define LOCKSTEP_JOIN(a, b) LOCKSTEP_JOIN_NOW(a, b)

// clang-format off
#define LOCKSTEP_IF(...) LOCKSTEP_IF_NAMED(LOCKSTEP_JOIN(lockstep_fork_, __COUNTER__), __VA_ARGS__)
#define LOCKSTEP_IF_NAMED(fork, ...)                                                            \
  if (auto fork = ::lockstep::detail::fork_at(__VA_ARGS__); fork.enters_first_arm()) goto fork; \
  else if (fork.takes_one_arm) goto LOCKSTEP_JOIN(fork, _else);                                 \
  else for (; fork.is_open(); fork.close())                                                     \
    for (; fork.enters_second_arm(); fork.leave_arm())                                          \
      LOCKSTEP_JOIN(fork, _else): if (false) fork:

// Each loop pops a number for its labels, and a jump names those of the latest loop.
#define LOCKSTEP_FOR(...) \
  _Pragma("pop_macro(\"LOCKSTEP_LOOP_NUMBER\")") LOCKSTEP_FOR_NUMBERED(LOCKSTEP_LOOP_NUMBER, __VA_ARGS__)
#define LOCKSTEP_FOR_NUMBERED(n, start, condition, ...)                                 \
  if (false) { LOCKSTEP_LABEL(lockstep_end, n); } else                                  \
    for (::lockstep::detail::Loop<n> lockstep_loop; lockstep_loop.is_open(); lockstep_loop.close()) \
      LOCKSTEP_OUTER_END(n)                                                             \
        for (start; lockstep_loop.iterates(condition);                                  \
             lockstep_loop.end_iteration() __VA_OPT__(, static_cast<void>((__VA_ARGS__)))) \
          if (false) { LOCKSTEP_LABEL(lockstep_next, n); } else

#define LOCKSTEP_LABEL(name, n) LOCKSTEP_JOIN(name, n): __attribute__((unused))
#define LOCKSTEP_IS_IN_LATEST_LOOP (decltype(lockstep_loop)::number == LOCKSTEP_LOOP_NUMBER)
#define LOCKSTEP_GOTO(name)                                                                       \
  do {                                                                                            \
    static_assert(LOCKSTEP_IS_IN_LATEST_LOOP,                                                     \
                  "lockstep: this jump cannot follow a nested LOCKSTEP_WHILE or LOCKSTEP_FOR; "   \
                  "move the inner loop into a function");                                         \
    goto LOCKSTEP_JOIN(name, LOCKSTEP_LOOP_NUMBER);                                               \
  } while (false)

#define LOCKSTEP_CONTINUE if (!lockstep_loop.continue_lanes()) {} else LOCKSTEP_GOTO(lockstep_next)

#if defined(__clang__)
#define LOCKSTEP_OUTER_END(n)
#define LOCKSTEP_BREAK if (!lockstep_loop.break_lanes()) {} else LOCKSTEP_GOTO(lockstep_end)
#else
// GCC can also reach an outer loop's end by its address, though it then inlines the function nowhere.
#define LOCKSTEP_OUTER_END(n) \
  if ([[maybe_unused]] void* const lockstep_outer = &&LOCKSTEP_JOIN(lockstep_outer, n); false) { LOCKSTEP_LABEL(lockstep_outer, n); } else
#define LOCKSTEP_BREAK                                                                            \
  if (!lockstep_loop.break_lanes()) {}                                                            \
  else if constexpr (!LOCKSTEP_IS_IN_LATEST_LOOP) goto *lockstep_outer;                           \
  else goto LOCKSTEP_JOIN(lockstep_end, LOCKSTEP_LOOP_NUMBER)
#endif
// clang-format on
