#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <lockstep/core/detail/kokkos.hpp>

namespace lockstep::detail {

/// A kernel's constant numbers. The entries of a row share a cache line.
template <class Scalar, class Space>
using Table = Kokkos::View<const Scalar**, Kokkos::LayoutRight, typename Space::memory_space>;

/// It waits for `space`.
template <class Scalar, class Space>
Table<Scalar, Space> make_table(const std::string& label, const Space& space,
                                const std::vector<double>& entries, std::size_t columns) {
  const std::vector<Scalar> rounded(entries.begin(), entries.end());
  const std::size_t rows = entries.size() / columns;
  const typename Table<Scalar, Space>::non_const_type table(
      Kokkos::view_alloc(space, Kokkos::WithoutInitializing, label), rows, columns);
  using OnHost = Kokkos::View<const Scalar**, Kokkos::LayoutRight, Kokkos::HostSpace,
                              Kokkos::MemoryUnmanaged>;
  Kokkos::deep_copy(space, table, OnHost(rounded.data(), rows, columns));
  wait_for(space);
  return table;
}

}  // namespace lockstep::detail
