#pragma once

// What a library without an initialise or a finalise call must know of its process and threads.

#include <cstddef>

#include <lockstep/core/workspace.hpp>

#include "blas/settings.hpp"

namespace lockstep::detail::blas {

/// The first call reads them, and does all other work that is done only once.
const Settings& settings();

/// Those of the settings. The child of a fork gets no GPU, as one that the parent has used is out
/// of its reach.
GemmOptions allowed_options();

/// The routine that the caller's own library links, as Python loads those privately, or else the
/// program's.
void* routine_for(const void* caller, const char* name);

/// From now on, calls use no more threads than the OpenBLAS of the caller's wheel may. That is the
/// library that threadpoolctl knows, and limits.
void follow_threads_of_wheel(std::size_t integer_bytes, const void* caller);

/// How many threads a call from this thread may use.
int allowed_threads();

/// The calling thread's workspaces, for the length of one call. Large ones are freed after it.
class ThreadMemory {
 public:
  struct Workspaces {
    Workspace products;
    Workspace solvers;
    int users = 0;  ///< a solver that rescues a product makes a second
  };

  ThreadMemory();
  ThreadMemory(const ThreadMemory&) = delete;
  ThreadMemory& operator=(const ThreadMemory&) = delete;
  ~ThreadMemory();

  Workspaces* operator->() const { return workspaces_; }

 private:
  Workspaces* workspaces_;
};

}  // namespace lockstep::detail::blas
