#pragma once

// Execution spaces, and arrays on their way to and from them.

#include <Kokkos_Core.hpp>

#include <string>
#include <vector>

#include "support/types.hpp"

namespace lockstep::perf {

template <class Space>
inline constexpr bool runs_on_host =
    Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;

/// For timed work. A CPU's kernels have ended when their launch returns.
template <class Space>
void wait_for(const Space& space) {
  if (!runs_on_host<Space>) space.fence();
}

/// The indices below `count`.
template <class... Tag, class Space>
auto range(const Space& space, Index count) {
  return Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>, Tag...>(space, 0, count);
}

/// Returns body(space), with the default instance of a device's execution space.
template <class Body>
auto on_space(bool is_gpu, const Body& body) {
  if constexpr (!runs_on_host<Kokkos::DefaultExecutionSpace>) {
    if (is_gpu) return body(Kokkos::DefaultExecutionSpace());
  }
  return body(Kokkos::DefaultHostExecutionSpace());
}

/// On a GPU, an instance with a stream of its own.
template <class Space>
Space new_instance(const Space& space) {
#if KOKKOS_VERSION >= 40000
  if constexpr (!runs_on_host<Space>) {
    return Kokkos::Experimental::partition_space(space, std::vector<int>{1})[0];
  }
#endif
  return Space(space);
}

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

template <class T, class Space>
using Array = Kokkos::View<T*, typename Space::memory_space>;

/// Its content is undefined.
template <class T, class Space>
Array<T, Space> new_array(const Space& space, Index size) {
  const std::string label = "array";
  return Array<T, Space>(Kokkos::view_alloc(space, Kokkos::WithoutInitializing, label), size);
}

template <class Space, class T>
Array<T, Space> to_view(const Space& space, const std::vector<T>& values) {
  auto view = new_array<T>(space, std::ssize(values));
  Kokkos::deep_copy(space, view, HostSpan<const T>(values.data(), values.size()));
  space.fence();
  return view;
}

/// Waits only for `space`, so work that went to another stream would be missed.
template <class Space, class View>
auto to_vector(const Space& space, const View& view) {
  using T = typename View::non_const_value_type;
  std::vector<T> values(view.size());
  Kokkos::deep_copy(space, HostSpan<T>(values.data(), values.size()), view);
  space.fence();
  return values;
}

}  // namespace lockstep::perf
