#pragma once

// Prefix sums in the caller's memory. Kokkos::parallel_scan keeps scratch with the instance and may
// reallocate it, which a graph could not survive.

#include <string>

#include <lockstep/core/detail/launch.hpp>

namespace lockstep::detail {

inline constexpr Index scan_group = 16;

/// `count`, and the sums of each level of groups.
constexpr Index entries_for_scan(Index count) {
  return count <= scan_group ? count : count + entries_for_scan(ceil_div(count, scan_group));
}

struct SumGroups {
  const Index* values;
  Index count;
  Index* sums;

  KOKKOS_FUNCTION void operator()(Index group) const {
    Index sum = 0;
    for (Index i = group * scan_group; i < lesser(count, (group + 1) * scan_group); ++i) {
      sum += values[i];
    }
    sums[group] = sum;
  }
};

struct ScanGroups {
  Index* values;
  Index count;
  const Index* starts;  ///< null for a single group

  KOKKOS_FUNCTION void operator()(Index group) const {
    Index before = starts != nullptr ? starts[group] : 0;
    for (Index i = group * scan_group; i < lesser(count, (group + 1) * scan_group); ++i) {
      const Index own = values[i];
      values[i] = before;
      before += own;
    }
  }
};

/// Replaces each value by the sum of those before it. `values` has entries_for_scan(count) entries.
template <class Space>
void exclusive_scan(const std::string& label, const Space& space, Index* values, Index count) {
  const Index groups = ceil_div(count, scan_group);
  Index* const starts = groups > 1 ? values + count : nullptr;
  if (groups > 1) {
    for_each_index(label, space, groups, SumGroups{values, count, starts});
    exclusive_scan(label, space, starts, groups);
  }
  for_each_index(label, space, groups, ScanGroups{values, count, starts});
}

}  // namespace lockstep::detail
