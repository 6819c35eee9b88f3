#include "routes.hpp"

#include <algorithm>
#include <bit>

#include "schedule.hpp"

namespace lockstep::cpu {
namespace {

using Style = Summation::Style;

double real(Index count) { return static_cast<double>(count); }

/// Waking a team, or waiting for it, takes longer the larger it is.
double meeting_of(int threads) { return std::bit_width(static_cast<unsigned>(threads - 1)); }

detail::Demand demand_of(const Geometry& geometry, const Outline& product, const Schedule& schedule,
                         int threads) {
  const auto [m, n, k] = product.shape;
  detail::Demand demand{.calls = 1, .meetings = meeting_of(threads)};
  demand.products = real(round_up(m, geometry.width) * n) * real(k) / real(schedule.workers);
  demand.reads = (schedule.packs_a ? real(m * k) : 0) + (schedule.packs_b ? real(n * k) : 0);
  return demand;
}

}  // namespace

void append_routes(const Geometry& geometry, const Outline& product, int threads,
                   std::vector<detail::Route>& routes) {
  const auto [m, n, k] = product.shape;
  const Summation summation = summation_for(geometry, product);
  const auto offer_on = [&](int team) {
    const Grid grid = grid_for(geometry, product.shape, summation.splits, team);
    const auto offer = [&](Nest nest) {
      const Schedule schedule = schedule_for(geometry, product, summation, grid, nest, team);
      routes.push_back({static_cast<int>(nest), static_cast<int>(summation.splits), team, true,
                        schedule.scratch_bytes(), demand_of(geometry, product, schedule, team)});
    };
    if (summation.style == Style::dots) return offer(Nest::dot);
    if (summation.style == Style::stream) return offer(Nest::stream);
    const bool b_in_place = product.b.count == 1;
    if (b_in_place && product.a.count == 1 && product.a.strides.row == 1 &&
        m * summation.depth * geometry.entry_bytes <= l2_bytes())
      offer(Nest::direct);
    if (b_in_place) offer(Nest::pack_a);
    offer(Nest::pack_both);
    if (team > 1 && summation.splits == 1) offer(Nest::shared);
  };
  offer_on(1);
  if (threads > 1) offer_on(threads);
}

detail::Route update_route(const Geometry& geometry, Index entries, int terms, int targets,
                           int threads) {
  const double bytes = real(entries) * real((terms + targets) * geometry.entry_bytes);
  const int team = bytes < 1 << 18 ? 1 : threads;
  const double share = real(entries) / team;
  return {.path = static_cast<int>(Nest::update),
          .threads = team,
          .demand = {.calls = 1,
                     .meetings = meeting_of(team),
                     .reads = share * terms,
                     .writes = share * targets,
                     .far_bytes = bytes > real(team * l2_bytes()) ? bytes : 0}};
}

}  // namespace lockstep::cpu
