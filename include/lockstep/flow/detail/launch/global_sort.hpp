#pragma once

#include <cstdint>
#include <string>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/flow/detail/path.hpp>

namespace lockstep::detail {

/// Sorts all positions by path, stably, on any device. Each thread counts, and later places, one
/// chunk of them.
struct GlobalSort {
  static constexpr Index chunk = 256;

  const std::uint8_t* paths;
  Index size;
  Index* counters;  ///< path_count for each chunk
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

struct ScanCounters {
  using value_type = Index;
  Index* counters;

  KOKKOS_FUNCTION void operator()(Index i, Index& before, bool is_final) const {
    const Index count = counters[i];
    if (is_final) counters[i] = before;
    before += count;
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
  static const std::string scanning = "Lockstep::regroup::scan";
  for_each_index("Lockstep::regroup::count", space, chunks(), CountPaths{*this});
  const Index all = path_count * chunks();
  const ScanCounters scan{counters};
  if (must_run_inline<Space>()) {
    run_inline(scanning, space, [&] {
      for (Index i = 0, before = 0; i < all; ++i) scan(i, before, true);
    });
  } else {
    Kokkos::parallel_scan(scanning, range(space, all), scan);
  }
  for_each_index("Lockstep::regroup::place", space, chunks(), PlacePositions{*this});
}

}  // namespace lockstep::detail
