#pragma once

#include "support/batch_views.hpp"
#include "support/spaces.hpp"
#include "support/systems.hpp"

namespace lockstep::test {

/// Calls work(space, a, b, x, pivots) on Views of `Entry`, on an instance of its own.
template <class Entry, class T, class Work>
System<T> through_views(System<T> system, const Work& work) {
  on_test_space([&]<class Space>(const Space& usual) {
    const Space space = new_instance(usual);
    const auto* const bytes = reinterpret_cast<const char*>(system.buffer.data());
    const auto copy =
        to_view(space, std::vector<char>(bytes, bytes + system.buffer.size() * sizeof(T)));
    const auto view = [&](const Placement& at) {
      return Strided<Entry**, Space>(
          reinterpret_cast<Entry*>(copy.data()) + at.offset,
          Kokkos::LayoutStride(at.rows, at.strides.row, at.cols, at.strides.col));
    };
    const Kokkos::View<int*, Space, Kokkos::MemoryUnmanaged> pivots(
        reinterpret_cast<int*>(copy.data()), system.for_pivots.rows);
    work(space, view(system.a), view(system.b), view(system.x), pivots);
    std::ranges::copy(to_vector(space, copy), reinterpret_cast<char*>(system.buffer.data()));
  });
  return system;
}

}  // namespace lockstep::test
