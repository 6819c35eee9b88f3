#pragma once

#include <cstdint>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/flow/detail/path.hpp>

namespace lockstep::detail {

/// Sorts all positions by path, stably, on any device. Each thread counts, and later places, one
/// chunk of them.
struct GlobalSort {
  static constexpr Index chunk = 256;
  struct Count {};
  struct Place {};

  const std::uint8_t* paths;
  Index size;
  Index* counters;  ///< path_count for each chunk
  Index* positions;

  [[nodiscard]] LOCKSTEP_INLINE Index chunks() const { return ceil_div(size, chunk); }

  template <class Space>
  void run(const Space& space) const {
    Kokkos::parallel_for("Lockstep::regroup::count", range<Count>(space, chunks()), *this);
    Kokkos::parallel_scan("Lockstep::regroup::scan", range(space, path_count * chunks()),
                          Scan{counters});
    Kokkos::parallel_for("Lockstep::regroup::place", range<Place>(space, chunks()), *this);
  }

  KOKKOS_FUNCTION void operator()(Count /*step*/, Index c) const {
    for (int path = 0; path < path_count; ++path) counters[path * chunks() + c] = 0;
    for (Index i = c * chunk; i < lesser(size, (c + 1) * chunk); ++i) ++counter(i);
  }

  KOKKOS_FUNCTION void operator()(Place /*step*/, Index c) const {
    for (Index i = c * chunk; i < lesser(size, (c + 1) * chunk); ++i) positions[counter(i)++] = i;
  }

  struct Scan {
    using value_type = Index;
    Index* counters;

    KOKKOS_FUNCTION void operator()(Index i, Index& before, bool is_final) const {
      const Index count = counters[i];
      if (is_final) counters[i] = before;
      before += count;
    }
  };

 private:
  [[nodiscard]] LOCKSTEP_INLINE Index& counter(Index i) const {
    return counters[paths[i] * chunks() + i / chunk];
  }
};

}  // namespace lockstep::detail
