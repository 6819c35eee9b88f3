#pragma once

// Many independent sums. `Sums` has begin(i) and end(i) for the terms of sum i, term(j), and
// finish(i, sum).

#include <string>

#include <lockstep/core/detail/kokkos.hpp>

namespace lockstep::detail::sparse {

template <class Sums>
struct ThreadPerSum {
  Sums sums;

  KOKKOS_FUNCTION void operator()(Index i) const {
    typename Sums::Scalar sum = 0;
    const Index end = sums.end(i);
    for (Index j = sums.begin(i); j < end; ++j) sum += sums.term(j);
    sums.finish(i, sum);
  }
};

/// A lane has `Batch` loads in flight.
template <int Batch, class Sums>
struct LanesPerSum {
  using T = typename Sums::Scalar;

  Sums sums;
  Index count;
  int per_team;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index first = Index{team.league_rank()} * per_team;
    const Index last = lesser(first + per_team, count);
    for (Index i = first + team.team_rank(); i < last; i += team.team_size()) {
      const Index begin = sums.begin(i);
      const Index end = sums.end(i);
      const Index steps = (end - begin + Batch - 1) / Batch;
      const auto add_batch = [&](Index step, T& own) {
        T terms[Batch];
        LOCKSTEP_UNROLL
        for (int part = 0; part < Batch; ++part) {
          const Index j = begin + step + part * steps;
          terms[part] = j < end ? sums.term(j) : 0;
        }
        for (const T term : terms) own += term;
      };
      T sum = 0;
      Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(team, steps), add_batch, sum);
      Kokkos::single(Kokkos::PerThread(team), [&] { sums.finish(i, sum); });
    }
  }
};

/// `lanes` is a power of two. A CPU has none: its threads take whole sums as they get free.
template <int Batch, class Space, class Sums>
void sum_by_lanes(const std::string& label, const Space& space, const Sums& sums, Index count,
                  int lanes) {
  if constexpr (runs_on_host<Space>) {
    Kokkos::parallel_for(label, range<Kokkos::Schedule<Kokkos::Dynamic>>(space, count),
                         ThreadPerSum<Sums>{sums});
  } else {
    const int per_team = 256 / lanes;
    const Kokkos::TeamPolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>> policy(
        space, static_cast<int>(ceil_div(count, per_team)), per_team, lanes);
    const auto lock = lock_team_scratch();
    Kokkos::parallel_for(label, policy, LanesPerSum<Batch, Sums>{sums, count, per_team});
  }
}

}  // namespace lockstep::detail::sparse
