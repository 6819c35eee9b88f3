#pragma once

#include <string>
#include <vector>

#include <lockstep/core/detail/kokkos.hpp>

namespace lockstep::detail {

/// A copy of `values` that `space` can read. It waits for `space`.
template <class T, class Space>
Kokkos::View<const T*, typename Space::memory_space> make_table(const std::string& label,
                                                                const Space& space,
                                                                const std::vector<T>& values) {
  refuse_capture(queue_of(space), "kernels");
  const Kokkos::View<T*, typename Space::memory_space> table(
      Kokkos::view_alloc(space, Kokkos::WithoutInitializing, label), values.size());
  using OnHost = Kokkos::View<const T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
  Kokkos::deep_copy(space, table, OnHost(values.data(), values.size()));
  wait_for(space);
  return table;
}

}  // namespace lockstep::detail
