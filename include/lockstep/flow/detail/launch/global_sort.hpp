#pragma once

// A counting sort of all of a loop's positions by their paths, on any device. Each block of
// positions is sorted on its own, and then claims room for each of its paths. So neighbours of one
// path stay neighbours, and the blocks are in no fixed order.

#include <cstdint>
#include <string>

#include <lockstep/core/detail/allocator_of.hpp>
#include <lockstep/core/detail/launch.hpp>
#include <lockstep/flow/detail/launch/on_cpu.hpp>
#include <lockstep/flow/detail/launch/team_sort.hpp>

namespace lockstep::detail {

template <class Space, int Paths>
struct TeamSortPass {
  static constexpr int threads = 256;
  static constexpr int per_thread = 16;
  static constexpr int block = threads * per_thread;
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<threads, 4>>;
  using Team = typename Policy::member_type;

  SortMemory memory;

  /// Fetches a thread's paths, and returns how many it has.
  LOCKSTEP_FLAT int fetch(const Team& team, int (&paths)[per_thread]) const {
    const Index own = first(team) + team.team_rank();
    const auto count = static_cast<int>(lesser(per_thread, ceil_div(memory.size - own, threads)));
    LOCKSTEP_UNROLL
    for (int i = 0; i < per_thread; ++i) {
      paths[i] = i < count ? memory.paths[own + Index{i} * threads] : 0;
    }
    return count;
  }

  LOCKSTEP_FLAT static Index first(const Team& team) { return Index{team.league_rank()} * block; }
};

template <class Space, int Paths, class Pass = TeamSortPass<Space, Paths>>
struct CountPaths : Pass {
  struct Scratch {
    int counts[Paths];
  };

  KOKKOS_FUNCTION void operator()(const typename Pass::Team& team) const {
    int* const counts = team_scratch<Scratch>(team).counts;
    const int thread = team.team_rank();
    int paths[Pass::per_thread];
    const int own_count = this->fetch(team, paths);
    if (thread < Paths) counts[thread] = 0;
    team.team_barrier();
    LOCKSTEP_UNROLL
    for (int i = 0; i < Pass::per_thread; ++i) {
      if (i < own_count) take_ticket(&counts[paths[i]]);
    }
    team.team_barrier();
    if (thread < Paths && counts[thread] > 0) {
      Kokkos::atomic_add(&this->memory.totals[thread], Index{counts[thread]});
    }
  }
};

template <class Space, int Paths, class Pass = TeamSortPass<Space, Paths>>
struct PlacePositions : Pass {
  struct Scratch {
    Index totals[Paths];
    Index shifts[Paths];  ///< from a place in the block's order to one in the whole
    TeamSort<Pass::threads, Pass::per_thread, Paths> sort;
  };

  KOKKOS_FUNCTION void operator()(const typename Pass::Team& team) const {
    auto& [totals, shifts, sort] = team_scratch<Scratch>(team);
    const SortMemory& all = this->memory;
    const int thread = team.team_rank();
    int paths[Pass::per_thread];
    const int own_count = this->fetch(team, paths);
    if (thread < Paths) totals[thread] = all.totals[thread];
    sort.run(team, own_count, [&](int i) { return paths[i]; });

    if (thread < Paths && sort.counts[thread] > 0) {
      Index start = Kokkos::atomic_fetch_add(&all.placed[thread], Index{sort.counts[thread]});
      for (int path = 0; path < thread; ++path) start += totals[path];
      shifts[thread] = start - sort.starts[thread];
    }
    team.team_barrier();

    LOCKSTEP_UNROLL
    for (int i = 0; i < Pass::per_thread; ++i) {
      if (i >= own_count) break;
      const int at = thread + i * Pass::threads;
      const Index position = Pass::first(team) + sort.order[at];
      all.positions[shifts[all.paths[position]] + at] = position;
    }
  }
};

/// Its workspace, of 9 bytes for each position, is for the work that is queued while it lives.
template <class Space, int Paths = path_count>
class GlobalSort {
 public:
  GlobalSort(const Space& space, Index size)
      : lease_(nullptr, queue_of(space), allocator_of(space),
               sizeof(Index) * (size + counters) + size) {
    auto* const totals = reinterpret_cast<Index*>(lease_.data());
    Index* const positions = totals + counters;
    memory_ = {size, reinterpret_cast<std::uint8_t*>(positions + size), totals, totals + Paths,
               positions};
  }

  /// For the caller to fill, each below `Paths`.
  [[nodiscard]] std::uint8_t* paths() const { return memory_.paths; }

  /// Returns the positions.
  [[nodiscard]] const Index* run(const Space& space) const {
    static const std::string counting = "Lockstep::regroup::count";
    static const std::string placing = "Lockstep::regroup::place";
    set_to_zero(space, memory_.totals, counters);
    if constexpr (runs_on_host<Space>) {
      for_each_stretch<Index>(counting, space, memory_.size,
                              [memory = memory_](Index first, Index last) {
                                count_stretch(memory, Paths, first, last);
                              });
      for_each_stretch<Index>(placing, space, memory_.size,
                              [memory = memory_](Index first, Index last) {
                                place_stretch(memory, Paths, first, last);
                              });
    } else {
      const Index teams = ceil_div(memory_.size, TeamSortPass<Space, Paths>::block);
      launch_teams(counting, space, teams, CountPaths<Space, Paths>{{memory_}});
      launch_teams(placing, space, teams, PlacePositions<Space, Paths>{{memory_}});
    }
    return memory_.positions;
  }

 private:
  static constexpr Index counters = Index{2} * Paths;

  WorkspaceLease lease_;
  SortMemory memory_{};
};

}  // namespace lockstep::detail
