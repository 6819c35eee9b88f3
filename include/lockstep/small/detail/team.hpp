#pragma once

// The workers of a Kokkos team. workers.hpp says what their functions do.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/small/detail/workers.hpp>

namespace lockstep::detail::small {

/// All threads and vector lanes.
template <class Team>
struct WholeTeam {
  static constexpr bool is_alone = false;
  const Team& team;

  template <int Most, class Body>
  LOCKSTEP_FLAT void each(Span<Most> span, const Body& body) const {
    if (span.begin >= span.end) return;
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, span.begin, span.end), body);
  }
  template <int Most, class Body>
  LOCKSTEP_FLAT void lines(Span<Most> span, const Body& body) const {
    if (span.begin >= span.end) return;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, span.begin, span.end), body);
  }
  template <int Most, class Body>
  LOCKSTEP_FLAT void along(Span<Most> span, const Body& body) const {
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, span.begin, span.end), body);
  }
  template <class Body>
  LOCKSTEP_FLAT void once(const Body& body) const {
    Kokkos::single(Kokkos::PerTeam(team), body);
  }
  LOCKSTEP_INLINE void sync() const { team.team_barrier(); }
};

/// For a call that starts with a barrier, so that it can follow whatever fills its operands.
template <class Team>
LOCKSTEP_INLINE WholeTeam<Team> gathered(const Team& team) {
  team.team_barrier();
  return {team};
}

/// The vector lanes of one thread.
template <class Team>
struct VectorLanes : Alone {
  static constexpr bool is_alone = false;
  const Team& team;

  template <int Most, class Body>
  LOCKSTEP_FLAT void each(Span<Most> span, const Body& body) const {
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, span.begin, span.end), body);
  }
  template <int Most, class Body>
  LOCKSTEP_FLAT void lines(Span<Most> span, const Body& body) const {
    each(span, body);
  }
  template <class Body>
  LOCKSTEP_FLAT void once(const Body& body) const {
    Kokkos::single(Kokkos::PerThread(team), body);
  }
  /// Kokkos has no barrier for lanes, but ends a `single` with one.
  LOCKSTEP_FLAT void sync() const {
    once([] {});
  }
};

}  // namespace lockstep::detail::small
