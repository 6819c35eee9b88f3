#pragma once

// Every solver, called on subviews inside a kernel. Each use takes nvcc a minute or more, so the
// tests are in several files.

#include <doctest/doctest.h>

#include "small/calls.hpp"
#include "small/lapack.hpp"
#include "support/batch_views.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {

/// Subviews of one system.
template <class T, class Space>
struct ViewSlots {
  Strided<T**, Space> a, b, other;
  Strided<T*, Space> vector, lower, upper, work;
  Strided<int*, Space> ints;

  [[nodiscard]] KOKKOS_FUNCTION auto band() const { return other; }
  [[nodiscard]] KOKKOS_FUNCTION auto first_column() const {
    return Kokkos::subview(b, Kokkos::ALL, 0);
  }

  template <class Write, class... Team>
  KOKKOS_FUNCTION static void once(const Write& write, const Team&... team) {
    if constexpr (sizeof...(Team) == 0) write();
    if constexpr (sizeof...(Team) == 1) Kokkos::single(Kokkos::PerTeam(team...), write);
  }
  template <class... Team>
  KOKKOS_FUNCTION void keep(T value, const Team&... team) const {
    if (vector.size() > 0) once([&] { vector(0) = value; }, team...);
  }
  template <class... Team>
  KOKKOS_FUNCTION void keep_rank(int rank, const Team&... team) const {
    once([&] { ints(0) = rank; }, team...);
  }
};

template <class T, class Space>
struct UserSolvers {
  using Team = typename Kokkos::TeamPolicy<Space>::member_type;

  SmallCall call;
  PlacedSystems placed;
  T* work;

  KOKKOS_FUNCTION void operator()(Index system) const { solve(system); }
  KOKKOS_FUNCTION void operator()(const Team& team) const { solve(team.league_rank(), team); }

  template <class... Teams>
  KOKKOS_FUNCTION void solve(Index system, const Teams&... team) const {
    const auto matrix = [&](const PlacedStack& at) {
      return Strided<T**, Space>(
          static_cast<T*>(placed.buffer) + at.offset + system * at.steps.matrix,
          Kokkos::LayoutStride(at.rows, at.steps.row, at.cols, at.steps.col));
    };
    const auto column = [&]<class Entry>(Entry* buffer, const PlacedStack& at) {
      return Strided<Entry*, Space>(buffer + at.offset + system * at.steps.matrix,
                                    Kokkos::LayoutStride(at.rows, at.steps.row));
    };
    const auto* const stacks = reinterpret_cast<const PlacedStack*>(&placed.numbers);
    T* const numbers = static_cast<T*>(placed.buffer);
    const Index room = 3 * stacks[of_a].cols;
    const ViewSlots<T, Space> own{matrix(stacks[of_a]),
                                  matrix(stacks[of_b]),
                                  matrix(stacks[of_other]),
                                  column(numbers, stacks[of_vector]),
                                  column(numbers, stacks[of_lower]),
                                  column(numbers, stacks[of_upper]),
                                  column(work, {0, 0, room, 1, {room, 1, 0}}),
                                  column(placed.int_buffer, placed.ints)};
    int status = 0;
    if (call.solver < Solver::geqrf) {
      status = call_for_any_numbers<int>(call, own, team...);
    } else if constexpr (std::is_floating_point_v<T>) {
      status = call_for_real_numbers<int>(call, own, team...);
    }
    own.once([&] { column(placed.int_buffer, placed.status)(0) = status; }, team...);
  }
};

template <class T, bool ByTeams, class Space>
void check_on_views(const Space& space, perf::ScalarType type) {
  Random random(23);
  for (const SmallCall& call : every_call) {
    if (type.complex && !call.takes_complex()) continue;
    for (const Index n : {0, 1, 2, 3, 4, 5, 7, 19}) {
      const Index m = call.takes_rectangles() ? between(random, n / 2, 2 * n) : n;
      const SmallTrial trial{call, type, {m, n, n == 7 ? 15 : between(random, 1, 3)}, 18};
      const auto work = perf::new_array<T>(space, 3 * n * trial.count);
      CHECK(fault_of(random, trial, [&](const PlacedSystems& placed) {
              const UserSolvers<T, Space> kernel{call, placed, work.data()};
              if constexpr (ByTeams) {
                const int threads =
                    on_gpu() ? 12 : static_cast<int>(std::min<Index>(space.concurrency(), 3));
                Kokkos::parallel_for(
                    Kokkos::TeamPolicy<Space>(space, static_cast<int>(trial.count), threads, 4),
                    kernel);
              } else {
                Kokkos::parallel_for(detail::range(space, trial.count), kernel);
              }
              space.fence();
            }) == "");
    }
  }
}

}  // namespace lockstep::test
