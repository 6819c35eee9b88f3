#pragma once

#include <cstddef>
#include <vector>

#include <lockstep/core/detail/kokkos.hpp>

#include "support/environment.hpp"

namespace lockstep::test {

using detail::Index;

/// Calls body(space) with the execution space that this run of the tests is for.
template <class Body>
void on_test_space(const Body& body) {
  if constexpr (!detail::runs_on_host<Kokkos::DefaultExecutionSpace>) {
    if (on_gpu()) return body(Kokkos::DefaultExecutionSpace());
  }
  body(Kokkos::DefaultHostExecutionSpace());
}

/// On a GPU, an instance with a stream of its own.
template <class Space>
Space new_instance(const Space& space) {
#if KOKKOS_VERSION >= 40000
  if constexpr (!detail::runs_on_host<Space>) {
    return Kokkos::Experimental::partition_space(space, std::vector<int>{1})[0];
  }
#endif
  return Space(space);
}

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

template <class Space, class T>
Kokkos::View<T*, typename Space::memory_space> to_view(const Space& space,
                                                       const std::vector<T>& values) {
  Kokkos::View<T*, typename Space::memory_space> view(
      Kokkos::view_alloc(space, Kokkos::WithoutInitializing, std::string("test")), values.size());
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

}  // namespace lockstep::test
