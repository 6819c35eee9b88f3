#include "routes.hpp"

#include <algorithm>

#include "demand.hpp"
#include "schedule.hpp"

namespace lockstep::cpu {
namespace {

using Style = Summation::Style;

/// Whether a product takes so few microseconds that weighing several routes would not pay.
bool is_small(const Geometry& geometry, Shape shape) {
  constexpr Index operations = Index{1} << 14;
  const auto [m, n, k] = shape;
  if ((m | n | k) >= operations) return false;
  return m * n * k * geometry.parts + 2 * (m * k + k * n + m * n) < operations * geometry.width;
}

/// All threads, because GNU OpenMP ends those that a smaller team leaves out. But more than a
/// processor has are only started for enough entries of C.
int team_for(int threads, Index entries) {
  return static_cast<int>(std::min<Index>(threads, std::max<Index>(256, entries / 4096)));
}

}  // namespace

void offer_routes(const Geometry& geometry, const ProductSummary& product, int threads,
                  const detail::Offer& offer) {
  const Summation summation = summation_for(geometry, product);
  const bool b_in_place = product.b.count == 1;
  const bool both_in_place = b_in_place && product.a.count == 1 && product.a.strides.row == 1 &&
                             product.diagonals.is_whole();
  const bool small = is_small(geometry, product.shape);

  const auto offer_on = [&](int team) {
    const Grid grid = grid_for(geometry, product.shape, summation.splits, team);
    const auto offer_nest = [&](Nest nest) {
      const Schedule schedule = schedule_for(geometry, product, summation, grid, nest, team);
      offer({static_cast<int>(nest), static_cast<int>(summation.splits), team, true,
             schedule.scratch_bytes(), demand_of(geometry, product, schedule, team)});
    };
    if (summation.style == Style::dots) return offer_nest(Nest::dot);
    if (small) {
      return offer_nest(both_in_place ? Nest::direct : b_in_place ? Nest::pack_a : Nest::pack_both);
    }
    if (both_in_place) offer_nest(summation.style == Style::stream ? Nest::stream : Nest::direct);
    if (b_in_place) offer_nest(Nest::pack_a);
    if (summation.style == Style::stream) return;
    offer_nest(Nest::pack_both);
    if (team > 1 && summation.splits == 1) offer_nest(Nest::shared);
  };
  offer_on(1);
  if (threads > 1 && !small) {
    offer_on(team_for(threads, product.shape.m * product.shape.n * summation.splits));
  }
}

detail::Route update_route(const Geometry& geometry, Index entries, int terms, int targets,
                           int threads) {
  constexpr Index bytes_to_share = Index{1} << 18;
  const int team = entries * (terms + targets) * geometry.entry_bytes < bytes_to_share
                       ? 1
                       : team_for(threads, entries);
  return {.path = static_cast<int>(Nest::update),
          .threads = team,
          .demand = demand_of_update(geometry, entries, terms, targets, team)};
}

}  // namespace lockstep::cpu
