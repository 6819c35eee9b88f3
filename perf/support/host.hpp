#pragma once

// What the operating system says about this machine.

#include <string>

namespace lockstep::perf {

std::string processor_name();

/// All the cores that this process may use, or OMP_NUM_THREADS.
int host_threads();

/// Before any are started. It leaves at least one.
void limit_host_threads(int most);

/// Bytes that this process can still allocate, given free memory, its cgroups and its ulimits.
double available_host_memory();

/// Throws InputError, saying that `what` does not fit, if `needed` is more than `available`.
void require_memory(const std::string& what, double needed, double available, const char* where);

}  // namespace lockstep::perf
