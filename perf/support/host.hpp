#pragma once

// What the operating system says about this machine.

#include <sched.h>

#include <string>

namespace lockstep::perf {

/// All the cores that this process may use, or OMP_NUM_THREADS.
int host_threads();

/// Before any are started. It leaves at least one.
void limit_host_threads(int most);

/// Those that the calling thread may run on.
cpu_set_t cores_of_thread();

/// Also those that OMP_PROC_BIND has taken from this thread, for the others.
cpu_set_t cores_of_process();

/// While it lasts, this thread may use all of the process's cores, and so may those that it starts.
/// Under OMP_PROC_BIND they would otherwise all share its one core.
class OnAllCores {
 public:
  OnAllCores();
  OnAllCores(const OnAllCores&) = delete;
  OnAllCores& operator=(const OnAllCores&) = delete;
  ~OnAllCores();

 private:
  cpu_set_t own_;
};

/// Until the process's other threads have stopped, or for a third of a second.
void wait_for_idle_threads();

/// Bytes that this process can still allocate, given free memory, its cgroups and its ulimits.
double available_host_memory();

/// Throws InputError, saying that `what` does not fit, if `needed` is more than `available`.
void require_memory(const std::string& what, double needed, double available, const char* where);

}  // namespace lockstep::perf
