#pragma once

namespace lockstep {

// GCC 12 takes the scoped `flattened` to hide the strategy of that name.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"

/// How the entries of a sparse matrix are shared out among the threads.
enum class SpmvMethod {
  automatic,       ///< one of the others, by the lengths of the rows
  thread_per_row,  ///< each thread has equally many rows
  team_per_row,    ///< a few of a GPU's threads share a row; a CPU's take rows as they get free
  flattened,       ///< every team has equally many entries, whatever rows they lie in
};

#pragma GCC diagnostic pop

}  // namespace lockstep
