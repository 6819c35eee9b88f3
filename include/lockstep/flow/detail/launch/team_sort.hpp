#pragma once

#include <cstdint>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/flow/detail/path.hpp>

namespace lockstep::detail {

/// A counting sort by a team of GPU threads, in its scratch memory. Thread t has the entries t,
/// t + Threads and so on. Neighbours of one path mostly stay neighbours.
template <int Threads, int PerThread, int Paths = path_count>
struct TeamSort {
  static_assert(Threads >= Paths);

  int counts[Paths];
  int starts[Paths];
  std::uint16_t order[Threads * PerThread];

  /// path_of_own(i) is the path of this thread's entry i, for i below `own_count`.
  template <class Team, class PathOf>
  LOCKSTEP_FLAT void run(const Team& team, int own_count, const PathOf& path_of_own) {
    const int thread = team.team_rank();
    if (thread < Paths) counts[thread] = 0;
    team.team_barrier();

    int paths[PerThread] = {};
    int ranks[PerThread] = {};
    LOCKSTEP_UNROLL
    for (int i = 0; i < PerThread; ++i) {
      if (i >= own_count) break;
      paths[i] = path_of_own(i);
      ranks[i] = take_ticket(&counts[paths[i]]);
    }
    team.team_barrier();

    if (thread < Paths) {
      int start = 0;
      LOCKSTEP_UNROLL
      for (int path = 0; path < Paths; ++path) start += path < thread ? counts[path] : 0;
      starts[thread] = start;
    }
    team.team_barrier();

    LOCKSTEP_UNROLL
    for (int i = 0; i < PerThread; ++i) {
      if (i < own_count) order[starts[paths[i]] + ranks[i]] = thread + i * Threads;
    }
    team.team_barrier();
  }
};

}  // namespace lockstep::detail
