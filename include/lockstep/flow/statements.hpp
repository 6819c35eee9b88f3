#pragma once

// Statements whose conditions may differ between the elements of a kernel:
//
//   LOCKSTEP_IF (condition) ... else ...
//   LOCKSTEP_WHILE (condition) ...
//   LOCKSTEP_FOR (start, condition, step) ...
//   LOCKSTEP_BREAK;
//   LOCKSTEP_CONTINUE;
//
// On plain numbers they are the plain statements. On lanes, each arm or iteration runs for the
// lanes that reach it, and assignment changes only those. docs/guides/flow.md is the guide.

#include <lockstep/flow/math.hpp>

#if LOCKSTEP_GPU_PASS
#include <lockstep/flow/detail/statements/on_gpu.hpp>
#else
#include <lockstep/flow/detail/statements/on_cpu.hpp>
#endif

#define LOCKSTEP_WHILE(...) LOCKSTEP_FOR (, (__VA_ARGS__))
