#pragma once

// What a library without an initialise or a finalise call must know of its process and threads.

#include <lockstep/core/workspace.hpp>

#include "blas/settings.hpp"

namespace lockstep::detail::blas {

/// The first call reads them, and does all other work that is done only once.
const Settings& settings();

/// Those of the settings. The child of a fork gets no GPU, as one that the parent has used is out
/// of its reach.
GemmOptions allowed_options();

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
