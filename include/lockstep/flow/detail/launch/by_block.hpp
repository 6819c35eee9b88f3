#pragma once

// Regrouping within blocks of neighbouring elements, which needs no workspace and keeps each
// block's data in the cache.

#include <cstdint>
#include <string>

#include <lockstep/flow/detail/launch/regrouping.hpp>

namespace lockstep::detail {

/// A team of GPU threads sorts a block by counting, in its scratch memory, and then runs it.
template <class Control, class Space, class AnyJob>
struct BlockKernel {
  static constexpr int threads = 256;
  static constexpr int per_thread = 8;
  static constexpr int block = threads * per_thread;

  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<threads>>;
  struct Scratch {
    int starts[path_count];
    std::uint16_t order[block];
  };

  AnyJob job;

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    Scratch& scratch = *static_cast<Scratch*>(team.team_shmem().get_shmem(sizeof(Scratch)));
    const int thread = team.team_rank();
    const Index first = Index{team.league_rank()} * block;
    const auto size = static_cast<int>(lesser(block, job.grid.size - first));

    sort(team, scratch, first, size);
    const int count = (size - thread + threads - 1) / threads;
    run_list<Control>(job, List<std::uint16_t>{scratch.order + thread, count, threads, first});
  }

  LOCKSTEP_INLINE void sort(const typename Policy::member_type& team, Scratch& scratch, Index first,
                            int size) const {
    const int thread = team.team_rank();
    if (thread < path_count) scratch.starts[thread] = 0;
    int paths[per_thread];
    LOCKSTEP_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      paths[i] =
          path_of<typename Control::Number>(job, first + lesser(thread + i * threads, size - 1));
    }
    team.team_barrier();

    int ranks[per_thread];
    LOCKSTEP_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      if (thread + i * threads < size) ranks[i] = take_ticket(&scratch.starts[paths[i]]);
    }
    team.team_barrier();

    int start = 0;
    if (thread < path_count) {
      for (int path = 0; path < thread; ++path) start += scratch.starts[path];
    }
    team.team_barrier();
    if (thread < path_count) scratch.starts[thread] = start;
    team.team_barrier();

    LOCKSTEP_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      const int own = thread + i * threads;
      if (own < size) scratch.order[scratch.starts[paths[i]] + ranks[i]] = own;
    }
    team.team_barrier();
  }
};

template <class Control, class Space, class AnyJob>
void run_by_block(const std::string& name, const Space& space, const AnyJob& job) {
  if constexpr (runs_on_host<Space>) {
    for_each_stretch(name, space, job.grid.size, [=](Index first, Index last) {
      std::uint8_t paths[stretch];
      Index positions[stretch];
      find_paths<typename Control::Number>(job, first, last, paths);
      sort_stretch(paths, first, last, positions);
      run_positions<Control>(job, positions, last - first);
    });
  } else if (job.grid.size > 0) {
    using Kernel = BlockKernel<Control, Space, AnyJob>;
    const auto blocks = static_cast<int>(ceil_div(job.grid.size, Kernel::block));
    typename Kernel::Policy policy(space, blocks, Kernel::threads);
    const auto lock = lock_team_scratch();
    policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(typename Kernel::Scratch)));
    Kokkos::parallel_for(name, policy, Kernel{job});
  }
}

}  // namespace lockstep::detail
