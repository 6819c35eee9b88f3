#pragma once

// A system of ordinary differential equations in every cell. docs/guides/ode.md is the guide.

#include <string_view>
#include <type_traits>

#include <lockstep/flow/lane_view.hpp>
#include <lockstep/ode/detail/launch.hpp>

namespace lockstep {

namespace detail::ode {

struct NoRecords {};

template <class Rates, class Y>
inline constexpr int most_unknowns_in = [] {
  if constexpr (rank_of<Y> == 2) {
    return most_unknowns_of<Rates, static_cast<int>(Y::static_extent(1))>;
  }
  if constexpr (rank_of<Y> != 2) return most_unknowns_of<Rates>;
}();

/// Never of no unknowns, so that a message can name that mistake.
template <class Rates, class Y>
using OptionsFor = OdeOptions<(most_unknowns_in<Rates, Y> > 0 ? most_unknowns_in<Rates, Y> : 1)>;

}  // namespace detail::ode

/// Advances y(cell, :) of every cell from t0 to t1, with dy/dt from rates(cell, t, y, dydt). Each
/// cell takes its own steps. `records` is a View with an OdeRecord for each cell: it gets their
/// statuses and counts, and carries their step sizes to the next call.
///
/// A wrong argument throws Error before anything is written. Unless options.throws is false, the
/// call waits for `space`, and throws IntegrationFailed if any cell did not reach t1.
template <detail::ExecutionSpace Space, detail::ode::Method How, class Rates, detail::ViewLike Y,
          class Records = detail::ode::NoRecords>
void integrate(std::string_view label, const Space& space, detail::ode::MethodIs<How> /*method*/,
               const Rates& rates, const Y& y, double t0, double t1,
               const detail::ode::OptionsFor<Rates, Y>& options = {}, const Records& records = {}) {
  using namespace detail;
  using System =
      ode::System<Rates, typename Y::non_const_value_type, ode::most_unknowns_in<Rates, Y>>;
  static_assert(has_rank<Y, 2> && is_writable<Y>,
                "lockstep::integrate: y must be a View of rank 2, and not of const");
  static_assert(can_access<Space, Y>,
                "lockstep::integrate: the execution space must be able to access y");
  require_rank<2>(y);
  ode::Call<System> call{
      rates,           options,        t0, t1, y.data(), extent_in(y, 0), extent_in(y, 1),
      stride_in(y, 0), stride_in(y, 1)};
  if constexpr (!std::is_same_v<Records, ode::NoRecords>) {
    static_assert(has_rank<Records, 1> && std::is_same_v<typename Records::value_type, OdeRecord> &&
                      can_access<Space, Records>,
                  "lockstep::integrate: records must be a View<OdeRecord*> that the execution "
                  "space can access");
    require_rank<1>(records);
    call.records = records.data();
    call.record_count = extent_in(records, 0);
    call.record_stride = stride_in(records, 0);
  }
  ode::run<How>(label, space, call);
}

/// The same, with the method that suits each cell.
template <detail::ExecutionSpace Space, class Rates, detail::ViewLike Y,
          class Records = detail::ode::NoRecords>
void integrate(std::string_view label, const Space& space, const Rates& rates, const Y& y,
               double t0, double t1, const detail::ode::OptionsFor<Rates, Y>& options = {},
               const Records& records = {}) {
  lockstep::integrate(label, space, detail::ode::MethodIs<detail::ode::Method::automatic>{}, rates,
                      y, t0, t1, options, records);
}

}  // namespace lockstep
