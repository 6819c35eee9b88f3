#pragma once

// Launches an implicit method whose matrices are in the workspace.

#include <algorithm>
#include <atomic>
#include <string>

#include <lockstep/core/detail/allocator_of.hpp>
#include <lockstep/flow/detail/uneven/by_thread.hpp>
#include <lockstep/flow/until_done_options.hpp>
#include <lockstep/ode/detail/cells.hpp>
#include <lockstep/ode/detail/shared_matrices.hpp>

namespace lockstep::detail::ode {

template <Method How, Phase When, class Space, class System>
void run_large_on_cpu(const std::string& name, const Space& space, const Call<System>& call) {
  using T = typename System::T;
  using Work = Cells<System, How, When, MatricesOfLanes<T>>;
  constexpr int lanes = System::takes_lanes ? LanesFor<StateOf<Work>>::width : 1;
  const GroupMemory<T> layout{nullptr, call.system().size(), lanes, Work::Stepper::keeps_jacobian};
  const WorkspaceLease lease(nullptr, queue_of(space), allocator_of(space),
                             space.concurrency() * layout.size() * sizeof(T));
  std::atomic<Index> threads = 0;
  on_each_thread(name, space, call.count, WorkDistribution::by_share,
                 [&](WorkShares::Worker& worker) {
                   CellGeneration<Work> generation{
                       {{call, nullptr, {{layout}}}, call.count, UntilDoneOptions::unlimited}};
                   T* const own = reinterpret_cast<T*>(lease.data()) + threads++ * layout.size();
                   std::fill_n(own, layout.size(), T(0));  // idle lanes solve with it
                   generation.work.matrices.memory.data = own;
                   run_share(generation, worker);
                 });
}

/// A team is one warp. Its first `cells` threads each have a cell, and take the next when that
/// ends.
template <class Space, class Work>
struct WarpsOfCells {
  using T = typename Work::T;
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<warp::largest_size, 1>>;
  static constexpr std::size_t room_bytes =
      GroupMemory<T>::room_for(Work::Stepper::most) * sizeof(T);
  static constexpr std::size_t scratch_bytes = room_bytes <= most_scratch_bytes ? room_bytes : 0;

  Work work;
  Index* claimed;

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    MatricesOfWarp<T> matrices = work.matrices;
    matrices.memory.data += team.league_rank() * matrices.memory.size();
    if constexpr (scratch_bytes > 0) {
      matrices.memory.scratch = &team_scratch<T>(team, scratch_bytes);
    }

    // The dearest cells come first, and go to different warps.
    const Index count = work.call.count;
    const Index warps = team.league_size();
    Index position =
        warp::lane() < matrices.memory.cells ? warp::lane() * warps + team.league_rank() : count;
    typename Work::template State<T> state{};
    while (true) {
      if (!matrices.has_cell && position < count && !work.skips(position)) {
        state = work.start(position);
        matrices.has_cell = true;
      }
      if (warp::vote(matrices.has_cell) == 0) return;
      Work::Stepper::step(work.call.system(), matrices, state);
      if (!matrices.has_cell) {
        position = count;
      } else if (state.progress.status != running) {
        work.finish(position, state);
        matrices.has_cell = false;
        position = warps * matrices.memory.cells + Kokkos::atomic_fetch_add(claimed, Index{1});
      }
    }
  }
};

/// In `order`, the cells of the other phase come last.
template <Method How, Phase When, class Space, class System>
void run_large_on_gpu(const std::string& name, const Space& space, const Call<System>& call,
                      const Index* order) {
  using T = typename System::T;
  using Work = Cells<System, How, When, MatricesOfWarp<T>>;
  using Kernel = WarpsOfCells<Space, Work>;
  constexpr Index most_numbers = (Index{1} << 30) / sizeof(T);
  const int threads = Kernel::Policy::vector_length_max();

  // Registers leave room for about an eighth of a GPU's threads. A warp is quick with a Jacobian
  // however few cells it has, so memory that is short goes to more warps and not to more cells.
  GroupMemory<T> layout{nullptr, call.system().size(), 1,
                        Work::Stepper::keeps_jacobian || System::has_jacobian};
  const Index warps = std::clamp<Index>(
      lesser(space.concurrency() / 8 / threads, most_numbers / layout.size()), 1, call.count);
  layout.cells = static_cast<int>(lesser(threads, ceil_div(call.count, warps)));
  while (layout.cells > 1 && warps * layout.size() > most_numbers) --layout.cells;

  constexpr Index head = WorkspaceLease::alignment;
  const WorkspaceLease lease(nullptr, queue_of(space), allocator_of(space),
                             head + warps * layout.size() * sizeof(T));
  layout.data = reinterpret_cast<T*>(lease.data() + head);
  const Kernel kernel{{call, order, {{layout}}}, reinterpret_cast<Index*>(lease.data())};
  set_to_zero(space, kernel.claimed, 1);
  typename Kernel::Policy policy(space, static_cast<int>(warps), threads);
  const auto lock = lock_team_scratch();
  policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::scratch_bytes));
  launch_kernel(name, policy, kernel);
}

}  // namespace lockstep::detail::ode
