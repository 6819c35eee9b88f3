#include "dense/residues/plan.hpp"

#include <algorithm>

#include <lockstep/dense/detail/contract/tile_order.hpp>

namespace lockstep::detail::residues {
namespace {

double real(Index count) { return static_cast<double>(count); }

/// Of C, in square tiles.
double wanted_tiles(const Job& job, Index side) {
  const auto narrow = static_cast<int>(side);
  return real(tile_count(narrow, narrow, job.shape.m, job.shape.n, job.diagonals));
}

/// A is encoded once. So is B if it is one block, and otherwise once for each row of blocks.
Demand demand_of(const Plan& plan, const EngineTraits& engine, const Job& job) {
  const auto [m, n, k] = job.shape;
  const Index granule = engine.line_granule;
  const double down = real(ceil_div(m, plan.plane.m << plan.depth));
  const double across = real(ceil_div(n, plan.plane.n << plan.depth));
  const double blocks = down * across;
  const double passes_over_b = plan.shares_planes ? 0 : across > 1 ? down : 1;
  const double share =
      wanted_tiles(job, granule) / real(ceil_div(m, granule) * ceil_div(n, granule));

  const double planes = real(Index{plan.planes} / job.most_moduli * job.moduli);
  const double rows = real(round_up(ceil_div(m, 1 << plan.depth), granule));
  const double cols = real(round_up(ceil_div(n, 1 << plan.depth), granule));
  const double length = real(plan.plane.k);
  const double turns = share * planes * rows * cols / real(granule * granule) +
                       blocks * real(engine.tiles_at_once) / 2;

  const double of_a = real(m * k) * job.entry_bytes + planes * rows * length;
  const double of_b = real(k * n) * job.entry_bytes + planes * cols * length;
  const double of_c =
      share * (job.passes_over_c * real(m * n) * job.entry_bytes + planes * rows * cols);

  // A product hides the time of its own traffic, but not the power.
  constexpr double felt_share = 0.1;
  const double read_again =
      felt_share * planes * length * ((across - 1) * rows + (down - 1) * cols);
  return {.calls = 2 * (down + passes_over_b * across + blocks),
          .tiles = turns,
          .products = turns * real(granule * granule) * length,
          .writes = share * real(m * n) * job.parts,
          .far_bytes = of_a + passes_over_b * of_b + of_c + read_again};
}

/// Of a plane, for one of so many parts of an extent.
Index share_of(Index extent, Index parts, int depth, const EngineTraits& engine) {
  return round_up(ceil_div(extent, parts << depth), engine.line_granule);
}

/// With C cut into about so many blocks, and not yet timed.
Plan cut(int depth, Index down, Index across, const EngineTraits& engine, const Job& job) {
  Plan plan{
      depth,
      {share_of(job.shape.m, down, depth, engine), share_of(job.shape.n, across, depth, engine),
       round_up(ceil_div(job.shape.k, 1 << depth), engine.length_granule)}};
  const auto marks = [&](Index lines) {
    constexpr Index alignment = 8;
    return round_up(
        plan.steps() * (lines / engine.line_granule) * (plan.plane.k / engine.length_granule),
        alignment);
  };
  plan.planes = job.most_moduli * job.parts * plan.steps();
  plan.shares_planes = job.is_gram && down == 1 && across == 1;
  plan.a_marks = marks(plan.plane.m);
  plan.b_marks = marks(plan.plane.n);
  return plan;
}

}  // namespace

Plan plan_at(int depth, const EngineTraits& engine, const Job& job, std::size_t most_bytes) {
  Plan best;
  for (Index down = 1;; down += 1 + down / 8) {
    Plan plan = cut(depth, down, 1, engine, job);
    const bool has_whole_rows = plan.bytes() <= most_bytes;
    for (Index across = 2; plan.bytes() > most_bytes && plan.plane.n > engine.line_granule;
         across += 1 + across / 8) {
      plan = cut(depth, down, across, engine, job);
    }
    if (plan.bytes() <= most_bytes) {
      plan.demand = demand_of(plan, engine, job);
      plan.seconds = seconds_for(plan.demand, engine.costs);
      if (plan.seconds < best.seconds) best = plan;
    }
    // More blocks would then save nothing.
    if (has_whole_rows || plan.plane.m == engine.line_granule) return best;
  }
}

Plan best_plan(const EngineTraits& engine, const Job& job, std::size_t most_bytes) {
  const Plan standard = plan_at(0, engine, job, most_bytes);
  if (!job.diagonals.is_whole()) return standard;
  const Plan strassen = plan_at(1, engine, job, most_bytes);
  return strassen.seconds < standard.seconds ? strassen : standard;
}

double survey_seconds(const EngineTraits& engine, const Job& job) {
  const auto [m, n, k] = job.shape;
  return seconds_for({.calls = 1, .far_bytes = real((m + n) * k) * job.entry_bytes},
                     engine.survey_costs);
}

Prices prices_of(const EngineTraits& engine, Job job, std::optional<double> native_seconds) {
  const auto in_one_block = [&](const Job& whole) {
    return plan_at(0, engine, whole, std::size_t{1} << 60).seconds;
  };
  Prices prices{};
  prices.survey = survey_seconds(engine, job);
  prices.certificate = in_one_block(job.certificate());
  double dearest = 0;
  for (int choice = 0; job.moduli <= job.most_moduli; ++job.moduli) {
    dearest = prices.of_choices[choice++] = in_one_block(job);
  }
  prices.native = native_seconds.value_or(2 * (prices.survey + prices.certificate + dearest));

  // A few tiles take as long as a wave of them.
  prices.native_tile = prices.native / wanted_tiles(job, Index{1} << engine.tile_bits);
  prices.least_native =
      std::min(2 * real(engine.tiles_at_once) * prices.native_tile, prices.native / 4);
  return prices;
}

}  // namespace lockstep::detail::residues
