#pragma once

// Refill on a GPU, with the elements regrouped before each step. A team keeps a block of them in
// its scratch memory. Those that are done sort to the end, where whole warps finish and replace
// them.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <lockstep/flow/detail/launch/team_sort.hpp>
#include <lockstep/flow/detail/uneven/by_warp.hpp>

namespace lockstep::detail {

template <class Space, class AnyGeneration>
struct KindKernel {
  using Held = Element<typename AnyGeneration::State>;

  /// An odd number of words spreads the elements over the banks.
  struct Padded {
    alignas(Held) char bytes[(sizeof(Held) / alignof(Held) | 1) * alignof(Held)];
  };
  static constexpr int room = 40 * 1024 / int{sizeof(Padded)};
  static constexpr bool fits = room >= path_count && alignof(Held) <= 8;
  static constexpr int threads = room >= 512 ? 256 : room >= 128 ? 128 : path_count;
  static constexpr int per_thread = std::clamp(room / threads, 1, 4);
  static constexpr int block = threads * per_thread;

  static constexpr int done = path_count - 2;
  static constexpr int empty = path_count - 1;

  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<threads, 1>>;
  struct Scratch {
    Padded elements[block];
    Index first;  ///< the position for the first free slot
    TeamSort<threads, per_thread> sort;
    std::uint8_t paths[block];
  };

  AnyGeneration generation;

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    Scratch& scratch = team_scratch<Scratch>(team);
    const int thread = team.team_rank();
    for (int i = 0; i < per_thread; ++i) scratch.paths[thread + i * threads] = empty;
    while (true) {
      scratch.sort.run(team, per_thread,
                       [&](int i) { return scratch.paths[thread + i * threads]; });
      const int busy = scratch.sort.starts[done];
      const int filled = scratch.sort.starts[empty];
      if (thread == 0) {
        scratch.first = Kokkos::atomic_fetch_add(generation.claimed, Index{block - busy});
      }
      team.team_barrier();
      const Index first = scratch.first;
      if (filled == 0 && first >= generation.size) return;

      // The last few would only wait at barriers.
      const int quantum = first >= generation.size && busy <= threads / 4 ? longest_quantum : 1;
      LOCKSTEP_KEEP_LOOP
      for (int at = thread; at < block; at += threads) {
        const int place = scratch.sort.order[at];
        auto& slot = reinterpret_cast<Uninitialised<Held>&>(scratch.elements[place]);
        if (at >= busy && at < filled) generation.end(slot.value, true);
        scratch.paths[place] =
            at < busy ? advance(slot, quantum) : start(slot, first + (at - busy));
      }
      team.team_barrier();
    }
  }

 private:
  // These two return the slot's next path.
  LOCKSTEP_FLAT int start(Uninitialised<Held>& slot, Index position) const {
    if (position >= generation.size) return empty;
    const Held element = generation.start(position);
    slot.put(element);
    return kind_of(element);
  }

  LOCKSTEP_FLAT int advance(Uninitialised<Held>& slot, int quantum) const {
    Held element = slot.value;
    const bool is_done = generation.advance(element, quantum).is_done;
    if (!is_done && element.steps_left == 0) {
      generation.end(element, false);
      return empty;
    }
    slot.put(element);
    return is_done ? done : kind_of(element);
  }

  [[nodiscard]] LOCKSTEP_FLAT int kind_of(const Held& element) const {
    return static_cast<int>(static_cast<unsigned>(generation.work.kind(element.state)) % done);
  }
};

/// States that a team has no room for are only refilled.
template <class Space, class AnyGeneration>
void run_by_kind(const std::string& name, const Space& space, const AnyGeneration& generation) {
  using Kernel = KindKernel<Space, AnyGeneration>;
  if constexpr (Kernel::fits) {
    const Index teams = lesser(ceil_div(generation.size, Kernel::block),
                               ceil_div(space.concurrency(), Kernel::threads));
    launch_teams(name, space, teams, Kernel{generation});
  } else {
    run_by_warp(name, space, generation);
  }
}

}  // namespace lockstep::detail
