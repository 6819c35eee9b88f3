#pragma once

// For code that takes adjacent items of one system: one in a GPU's thread, and one in each lane on
// a CPU.

#include <lockstep/small/detail/numbers.hpp>

namespace lockstep::detail::small {

/// Calls visit(lane, value).
template <class Real, class Visit>
LOCKSTEP_FLAT void visit_lanes(const Real& number, const Visit& visit) {
  for (int lane = 0; lane < width_of<Real>; ++lane) visit(lane, lane_of(number, lane));
}

template <class Real>
LOCKSTEP_FLAT Real indices_from(int first) {
  return generate<Real>([&](int lane) { return first + lane; });
}

template <class Real>
LOCKSTEP_INLINE Real load_adjacent(const PlainOf<Real>* from) {
  if constexpr (is_lanes<Real>) return Real::of(Real::Machine::load(from));
  if constexpr (!is_lanes<Real>) return *from;
}

template <class Real>
LOCKSTEP_INLINE void store_adjacent(PlainOf<Real>* to, const Real& number) {
  if constexpr (is_lanes<Real>) Real::Machine::store(to, number.values);
  if constexpr (!is_lanes<Real>) *to = number;
}

}  // namespace lockstep::detail::small
