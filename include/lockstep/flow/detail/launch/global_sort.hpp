#pragma once

#include <cstdint>

#include <lockstep/core/detail/scan.hpp>
#include <lockstep/flow/detail/path.hpp>

namespace lockstep::detail {

/// Sorts all positions by path, stably, on any device. Each thread counts, and later places, one
/// chunk of them.
struct GlobalSort {
  static constexpr Index chunk = 256;

  const std::uint8_t* paths;
  Index size;
  Index* counters;  ///< path_count for each chunk, and room for their scan
  Index* positions;

  [[nodiscard]] LOCKSTEP_INLINE Index chunks() const { return ceil_div(size, chunk); }
  [[nodiscard]] LOCKSTEP_INLINE Index end_of(Index c) const {
    return lesser(size, (c + 1) * chunk);
  }
  [[nodiscard]] LOCKSTEP_INLINE Index& counter(Index i) const {
    return counters[paths[i] * chunks() + i / chunk];
  }

  template <class Space>
  void run(const Space& space) const;
};

struct CountPaths {
  GlobalSort sort;

  KOKKOS_FUNCTION void operator()(Index c) const {
    for (int path = 0; path < path_count; ++path) sort.counters[path * sort.chunks() + c] = 0;
    for (Index i = c * GlobalSort::chunk; i < sort.end_of(c); ++i) ++sort.counter(i);
  }
};

struct PlacePositions {
  GlobalSort sort;

  KOKKOS_FUNCTION void operator()(Index c) const {
    for (Index i = c * GlobalSort::chunk; i < sort.end_of(c); ++i) {
      sort.positions[sort.counter(i)++] = i;
    }
  }
};

template <class Space>
void GlobalSort::run(const Space& space) const {
  for_each_index("Lockstep::regroup::count", space, chunks(), CountPaths{*this});
  exclusive_scan("Lockstep::regroup::scan", space, counters, path_count * chunks());
  for_each_index("Lockstep::regroup::place", space, chunks(), PlacePositions{*this});
}

}  // namespace lockstep::detail
