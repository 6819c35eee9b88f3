#include "dense/residues/plan.hpp"

#include <algorithm>

namespace lockstep::detail::residues {
namespace {

double real(Index count) { return static_cast<double>(count); }

/// A is encoded once. So is B if it is one block, and otherwise once for each row of blocks.
Demand demand_of(const Plan& plan, const EngineTraits& engine, const Job& job) {
  const auto [m, n, k] = job.shape;
  const double down = real(ceil_div(m, plan.plane.m << plan.depth));
  const double across = real(ceil_div(n, plan.plane.n << plan.depth));
  const double blocks = down * across;
  const double passes_over_b = across > 1 ? down : 1;

  const Index area = engine.line_granule * engine.line_granule;
  const Index tiles = plan.planes * (plan.plane.m * plan.plane.n / area);
  const double turns = blocks * real(round_up(tiles, engine.tiles_at_once));
  const double entries =
      real(m * k) + passes_over_b * real(k * n) + job.passes_over_c * real(m * n);
  const double residues =
      down * real(plan.a_bytes()) + passes_over_b * across * real(plan.b_bytes());
  return {.calls = down + passes_over_b * across + 2 * blocks,
          .tiles = turns,
          .products = turns * real(area * plan.plane.k),
          .writes = real(m * n) * job.parts,
          .far_bytes = entries * job.entry_bytes + residues + blocks * real(tiles * area)};
}

}  // namespace

Plan plan_at(int depth, const EngineTraits& engine, const Job& job, std::size_t most_bytes) {
  const Index granule = engine.line_granule;
  const auto share = [&](Index extent, Index parts) {
    return round_up(ceil_div(extent, parts << depth), granule);
  };
  const int planes = job.moduli * job.parts * (depth == 0 ? 1 : strassen_products);
  const Index length = round_up(ceil_div(job.shape.k, 1 << depth), engine.length_granule);
  const auto room = static_cast<Index>(most_bytes / planes);

  Plan best;
  for (Index down = 1;; down += 1 + down / 8) {
    const Index rows = share(job.shape.m, down);
    const Index most_cols = (room - rows * length) / (rows + length) / granule * granule;
    if (most_cols > 0) {
      const Index cols = share(job.shape.n, ceil_div(share(job.shape.n, 1), most_cols));
      Plan plan{depth, {rows, cols, length}, planes};
      plan.seconds = seconds_for(demand_of(plan, engine, job), engine.costs);
      if (plan.seconds < best.seconds) best = plan;
      if (cols << depth >= job.shape.n) break;  // more blocks would save nothing
    }
    if (rows == granule) break;
  }
  return best;
}

Plan best_plan(const EngineTraits& engine, const Job& job, std::size_t most_bytes) {
  const Plan standard = plan_at(0, engine, job, most_bytes);
  const Plan strassen = plan_at(1, engine, job, most_bytes);
  return strassen.seconds < standard.seconds ? strassen : standard;
}

double survey_seconds(const EngineTraits& engine, const Job& job) {
  const auto [m, n, k] = job.shape;
  return seconds_for({.calls = 1, .far_bytes = real((m + n) * k) * job.entry_bytes},
                     engine.survey_costs);
}

}  // namespace lockstep::detail::residues
