#pragma once

#include <type_traits>

#include <lockstep/core/detail/kokkos.hpp>

#include "support/batches.hpp"

namespace lockstep::test {

template <class Data, class Space>
using Strided = Kokkos::View<Data, Kokkos::LayoutStride, Space, Kokkos::MemoryUnmanaged>;

/// A shared matrix is repeated with a stride of 0.
template <class T, class Space>
Strided<T***, Space> view_in(void* buffer, const PlacedStack& stack) {
  return Strided<T***, Space>(static_cast<T*>(buffer) + stack.offset,
                              Kokkos::LayoutStride(stack.count, stack.steps.matrix, stack.rows,
                                                   stack.steps.row, stack.cols, stack.steps.col));
}

template <class T>
T weight_as(std::complex<double> weight) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(weight.real());
  } else {
    using Real = typename T::value_type;
    return T(static_cast<Real>(weight.real()), static_cast<Real>(weight.imag()));
  }
}

}  // namespace lockstep::test
