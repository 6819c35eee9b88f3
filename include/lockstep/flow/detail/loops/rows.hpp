#pragma once

// A loop's innermost dimension on a CPU.

#include <lockstep/flow/detail/launch/on_cpu.hpp>

namespace lockstep::detail {

/// Calls visit(first) for each row of lanes from `begin` to `end`, with the spare lanes dead.
template <class Number, class Int, class Visit>
LOCKSTEP_FLAT_LINK void for_each_row_of(Int begin, Int end, const Visit& visit) {
  constexpr int width = width_of<Number>;
  if constexpr (width == 1) {
    for (Int first = begin; first < end; ++first) visit(first);
  } else {
    using Group = typename Number::Group;
    for (Index first = begin; first < end; first += width) {
      LiveLanes<Group>::begin(first_lanes(lesser(width, end - first)));
      visit(static_cast<Int>(first));
    }
  }
}

}  // namespace lockstep::detail
