#pragma once

// Regrouping within blocks of neighbouring elements, which needs no workspace and keeps each
// block's data in the cache.

#include <algorithm>
#include <cstdint>
#include <string>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/flow/detail/launch/regrouping.hpp>
#include <lockstep/flow/detail/launch/staging.hpp>

namespace lockstep::detail {

inline constexpr int staging_bytes = 32 * 1024;

/// A team of GPU threads stages a block in its scratch memory, sorts it by counting, and runs it.
template <class Control, class Space, class AnyJob>
struct BlockKernel {
  static constexpr int columns = staged_columns<AnyJob>;
  static constexpr int threads = columns <= 16 ? 256 : path_count;
  static constexpr int per_thread = std::clamp(staging_bytes / (8 * columns * threads), 1, 8);
  static constexpr int block = threads * per_thread;

  /// Teams wait at barriers, so several must share a multiprocessor. But four leave a thread only
  /// 64 registers, which a kernel of many Views would spill.
  static constexpr int resident_teams = columns <= 6 ? 4 : 2;

  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<threads, resident_teams>>;
  using Team = typename Policy::member_type;
  struct Scratch {
    std::uint64_t staged[columns * block];
    int counts[path_count];
    int starts[path_count];
    std::uint16_t order[block];
  };

  AnyJob job;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    Scratch& scratch = team_scratch<Scratch>(team);
    const int thread = team.team_rank();
    const Index first = Index{team.league_rank()} * block;
    const auto size = static_cast<int>(lesser(block, job.grid.size - first));
    const int own_count = (size - thread + threads - 1) / threads;
    const auto own = [&](int i) { return first + (thread + i * threads); };

    const Stage<AnyJob> stage(job, scratch.staged, block, first);
    decltype(stage.fetch(0)) fetched[per_thread];
    LOCKSTEP_UNROLL
    for (int i = 0; i < per_thread; ++i) fetched[i] = stage.fetch(i < own_count ? own(i) : first);
    LOCKSTEP_UNROLL
    for (int i = 0; i < per_thread; ++i) stage.copy_in(own(i), fetched[i]);

    const auto staged = stage.job();
    sort(team, scratch, own_count,
         [&](int i) { return path_of<typename Control::Number>(staged, own(i)); });
    run_list<Control>(staged,
                      List<std::uint16_t>{scratch.order + thread, own_count, threads, first});
    team.team_barrier();

    LOCKSTEP_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      if (i < own_count) stage.copy_out(own(i));
    }
  }

  template <class PathOf>
  LOCKSTEP_FLAT static void sort(const Team& team, Scratch& scratch, int own_count,
                                 const PathOf& path_of_own) {
    const int thread = team.team_rank();
    if (thread < path_count) scratch.counts[thread] = 0;
    team.team_barrier();

    int paths[per_thread] = {};
    int ranks[per_thread] = {};
    LOCKSTEP_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      if (i >= own_count) break;
      paths[i] = path_of_own(i);
      ranks[i] = take_ticket(&scratch.counts[paths[i]]);
    }
    team.team_barrier();

    if (thread < path_count) {
      int start = 0;
      LOCKSTEP_UNROLL
      for (int path = 0; path < path_count; ++path) {
        start += path < thread ? scratch.counts[path] : 0;
      }
      scratch.starts[thread] = start;
    }
    team.team_barrier();

    LOCKSTEP_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      if (i < own_count) scratch.order[scratch.starts[paths[i]] + ranks[i]] = thread + i * threads;
    }
    team.team_barrier();
  }
};

template <class Control, class Space, class AnyJob>
void run_by_block(const std::string& name, const Space& space, const AnyJob& job) {
  if constexpr (runs_on_host<Space>) {
    for_each_stretch<typename Control::Number>(
        name, space, job.grid.size, [=](Index first, Index last) {
          std::uint8_t paths[stretch];
          Index positions[stretch];
          find_paths<typename Control::Number>(job, first, last, paths);
          sort_stretch(paths, first, last, positions);
          run_positions<Control>(job, positions, last - first);
        });
  } else if constexpr (staged_columns<AnyJob> * 8 * path_count > staging_bytes) {
    run_in_order<Control>(name, space, job);
  } else if (job.grid.size > 0) {
    using Kernel = BlockKernel<Control, Space, AnyJob>;
    const auto blocks = static_cast<int>(ceil_div(job.grid.size, Kernel::block));
    typename Kernel::Policy policy(space, blocks, Kernel::threads);
    const auto lock = lock_team_scratch();
    policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(typename Kernel::Scratch)));
    launch_kernel(name, policy, Kernel{job});
  }
}

}  // namespace lockstep::detail
