#pragma once

// Kernels that may also be launched from inside another kernel, in the child of a fork, or during
// the capture of a graph.

#include <algorithm>
#include <cstdint>
#include <string>
#include <type_traits>
#include <variant>

#include <lockstep/core/detail/kokkos.hpp>

namespace lockstep::detail {

/// Kokkos::parallel_for, such that a graph holds its own copy of the kernel.
template <class Policy, class Kernel>
void launch_kernel(const std::string& label, const Policy& policy, const Kernel& kernel) {
  constexpr std::size_t bytes = sizeof(Kernel) + sizeof(Policy) + 96;  // and what Kokkos adds
  constexpr bool on_gpu = !runs_on_host<typename Policy::execution_space>;
  [[maybe_unused]] const std::conditional_t<on_gpu, RelaxedCapture, std::monostate> relaxed{};
  if constexpr (on_gpu && bytes >= usual_argument_bytes) {
    if (queue_of(policy.space()).is_capturing) {
      if constexpr (bytes >= most_argument_bytes) {
        throw Error("lockstep: the kernel \"" + label + "\" has " + std::to_string(bytes) +
                    " bytes with its Views, and a graph takes " +
                    std::to_string(most_argument_bytes) + " at most");
      } else {
        using Hints = Kokkos::Experimental::WorkItemProperty;
        return Kokkos::parallel_for(
            label, Kokkos::Experimental::require(policy, Hints::HintLightWeight_t()), kernel);
      }
    }
  }
  Kokkos::parallel_for(label, policy, kernel);
}

/// For a GPU's kernel that names its Policy, its `threads` and its Scratch.
template <class Space, class Kernel>
void launch_teams(const std::string& label, const Space& space, Index teams, const Kernel& kernel) {
  typename Kernel::Policy policy(space, static_cast<int>(teams), Kernel::threads);
  const auto lock = lock_team_scratch();
  policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(typename Kernel::Scratch)));
  launch_kernel(label, policy, kernel);
}

template <class Kernel>
[[gnu::noinline]] void run_indices(const Kernel& __restrict kernel, Index first, Index last) {
  for (Index i = first; i < last; ++i) kernel(i);
}

/// Calls work() on this thread, as a kernel in the eyes of Kokkos Tools.
template <class Space, class Work>
void run_inline(const std::string& label, const Space& space, const Work& work) {
  if (!Kokkos::Profiling::profileLibraryLoaded()) return work();
  std::uint64_t id = 0;
  Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(space), &id);
  work();
  Kokkos::Tools::endParallelFor(id);
}

/// Calls kernel(i) for each i below `count`. With Kokkos::Dynamic, a CPU's threads take short runs
/// of them as they get free.
template <class Schedule = Kokkos::Static, class Space, class Kernel>
void for_each_index(const std::string& label, const Space& space, Index count,
                    const Kernel& kernel) {
  if constexpr (is_synchronous<Space>) {
    if (must_run_inline<Space>()) {
      return run_inline(label, space, [&] { run_indices(kernel, 0, count); });
    }
    constexpr Index runs_per_thread = std::is_same_v<Schedule, Kokkos::Dynamic> ? 128 : 1;
    const Index runs = lesser(runs_per_thread * space.concurrency(), count);
    const auto start = [=](Index run) { return count / runs * run + lesser(run, count % runs); };
    Kokkos::parallel_for(label, range<Kokkos::Schedule<Schedule>>(space, runs).set_chunk_size(1),
                         [&](Index run) { run_indices(kernel, start(run), start(run + 1)); });
  } else {
    launch_kernel(label, range(space, count), kernel);
  }
}

struct SetToZero {
  Index* counters;

  KOKKOS_FUNCTION void operator()(Index i) const { counters[i] = 0; }
};

template <class Space>
void set_to_zero(const Space& space, Index* counters, Index count) {
  static const std::string label = "Lockstep::set_to_zero";
  if constexpr (is_synchronous<Space>) std::fill_n(counters, count, 0);
  if constexpr (!is_synchronous<Space>) {
    launch_kernel(label, range(space, count), SetToZero{counters});
  }
}

/// What a CPU gives a team kernel in place of Kokkos's handle.
struct TeamOfOne {
  Index rank;

  [[nodiscard]] LOCKSTEP_INLINE Index league_rank() const { return rank; }
  [[nodiscard]] LOCKSTEP_INLINE static int team_rank() { return 0; }
  LOCKSTEP_INLINE static void team_barrier() {}
};

/// Calls kernel(team, scratch) for each team of a league, on a CPU.
template <class Scratch, class Space, class Kernel>
void for_each_team_of_one(const std::string& label, const Space& space, Index league,
                          const Kernel& kernel) {
  for_each_index(label, space, league, [kernel](Index rank) {
    Scratch scratch;
    kernel(TeamOfOne{rank}, scratch);
  });
}

}  // namespace lockstep::detail
