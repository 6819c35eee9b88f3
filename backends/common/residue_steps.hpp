#pragma once

// The small passes of a product by residues. Each is cut into tasks, and a back end runs a task on
// a Team: a GPU's block of `threads`, or one thread of a CPU. A Team has
//   for_each(count, visit)          shares out the numbers below `count`
//   total(part)                     gives each member the include() of all parts, in a fixed order
//   size(), is_leader(), synchronise()
//   take_next(counter)              raises it, and returns what it was
//   offset_in_c(planes, row, col)   the engine's order in a plane of C

#include <cmath>

#include "common/residue_choice.hpp"
#include "common/residue_sample.hpp"

namespace lockstep::detail::residues {

template <class T>
struct PartialSum {
  T value;

  LOCKSTEP_INLINE void include(const PartialSum& other) { value = value + other.value; }
};

/// A dot product in about sqrt(length) runs, which keeps the error bound of residues.
template <class T, class Team, class Left, class Right>
LOCKSTEP_INLINE T dot_in_runs(const Team& team, Index length, const Left& left,
                              const Right& right) {
  const Index runs =
      round_up(static_cast<Index>(std::sqrt(static_cast<float>(length))), team.size());
  PartialSum<T> sum{T(0)};
  team.for_each(runs, [&](Index first) {
    T run(0);
    for (Index k = first; k < length; k += runs) run = multiply_add(left(k), right(k), run);
    sum.include({run});
  });
  return team.total(sum).value;
}

/// The listed entries that the chosen moduli do not suit. Their dot products come before C is
/// rebuilt, which overwrites what beta multiplies, and are stored afterwards.
template <class T, bool Stores>
struct SinglesStep {
  using Job = Call<T>;
  static constexpr int threads = Stores ? 1 : 512;

  static LOCKSTEP_INLINE Index tasks(const Job& job) { return job.tiles.count(); }
  static LOCKSTEP_INLINE bool is_needed(const Job& job) { return job.decision->singles > 0; }

  template <class Team>
  static LOCKSTEP_INLINE void run(const Job& job, const Team& team, Index tile) {
    if (job.is_native[tile]) return;
    const TileGrid& tiles = job.tiles;
    const Index first = tile * tiles.most_singles();
    for (Index s = first; s < first + job.reports[tile].listed; ++s) {
      const Single single = job.singles[s];
      if (job.choices.fewest + single.needed_choice <= job.decision->moduli) continue;
      const Index row = tile % tiles.down * tiles.side() + single.row;
      const Index col = tile / tiles.down * tiles.side() + single.col;
      const Index offset = job.c_strides.offset(row, col);
      if constexpr (Stores) {
        job.c.data[offset] = job.single_values[s];
      } else {
        const T dot = dot_in_runs<T>(
            team, job.shape.k,
            [&](Index k) { return conjugate_if(job.a.conjugated, job.a(row, k)); },
            [&](Index k) { return conjugate_if(job.b.conjugated, job.b(col, k)); });
        if (team.is_leader()) job.single_values[s] = scaled(job.c.alpha, dot) + job.c.kept(offset);
      }
    }
  }
};

/// Calls visit() with an object of the step's type.
template <class T, class Visit>
void visit_step(Step step, const Visit& visit) {
  switch (step) {
    case Step::sample:
      return visit(SampleStep<T, false>{});
    case Step::screen:
      return visit(ScreenStep<false>{});
    case Step::balance:
      return visit(BalanceStep<T>{});
    case Step::sample_balanced:
      return visit(SampleStep<T, true>{});
    case Step::screen_balanced:
      return visit(ScreenStep<true>{});
    case Step::guard:
      return visit(GuardStep{});
    case Step::choose:
      return visit(ChooseStep{});
    case Step::compute_singles:
      return visit(SinglesStep<T, false>{});
    case Step::store_singles:
      return visit(SinglesStep<T, true>{});
  }
}

}  // namespace lockstep::detail::residues
